// Brings each figure to life, once. Names reach the page only as textContent.
document.querySelectorAll(".memopt-view:not(.ready)").forEach((figure) => {
  figure.classList.add("ready");
  const { nodes, items, edges, kinds, isHorizontal } = JSON.parse(figure.dataset.graph);
  const picture = figure.querySelector(".picture");
  const svg = picture.querySelector("svg");
  const caption = figure.querySelector("figcaption");

  function append(parent, tag, text, className) {
    const element = parent.appendChild(document.createElement(tag));
    element.textContent = text;
    if (className) element.className = className;
    return element;
  }

  // Graphviz's own tooltips show the names that the DOT text uses.
  svg.querySelectorAll("title").forEach((title) => title.remove());
  svg.querySelectorAll("a").forEach((anchor) => anchor.replaceWith(...anchor.childNodes));
  // The label of a box goes above the edges that cross it.
  for (const label of svg.querySelectorAll(".cluster > text")) {
    label.setAttribute("stroke", label.previousElementSibling.getAttribute("fill"));
    svg.querySelector(".graph").appendChild(label).classList.add("box-label");
  }
  const shapes = new Map();
  svg.querySelectorAll("[data-id]").forEach((shape) => shapes.set(shape.dataset.id, shape));

  function appendShape(parent, tag, attributes) {
    const shape = parent.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    return shape;
  }

  // The middle of the side of a port or node where edges leave (1) or arrive (-1).
  // It reads the outline, since a figure that is not on screen has no measures.
  function findEnd(node, item, side) {
    const shape = shapes.get("a_i" + item) ?? shapes.get("n" + node);
    const points = [...shape.querySelectorAll("polygon")].flatMap((outline) => [...outline.points]);
    for (const text of points.length ? [] : shape.querySelectorAll("text"))
      points.push({ x: Number(text.getAttribute("x")), y: Number(text.getAttribute("y")) });
    const along = (axis, lean) => {
      const values = points.map((point) => point[axis]);
      return (Math.min(...values) * (1 - lean) + Math.max(...values) * (1 + lean)) / 2;
    };
    return isHorizontal ? [along("x", side), along("y", 0)] : [along("x", 0), along("y", side)];
  }

  // Draws an edge that Graphviz has not seen, below the nodes.
  const curves = appendShape(svg, "g", {});
  svg.querySelector(".node")?.before(curves);
  function drawCurve(edge, id) {
    const { color, isThin } = kinds[edge.kind];
    const [from, to] = [findEnd(edge.from, edge.item, 1), findEnd(edge.to, edge.toItem, -1)];
    const shift = ([x, y], ahead, aside = 0) =>
      isHorizontal ? [x + ahead, y + aside] : [x + aside, y + ahead];
    const pull = Math.min(90, 20 + Math.hypot(to[0] - from[0], to[1] - from[1]) / 4);
    const bow = edge.goesBack ? -pull : 0;
    const shape = appendShape(curves, "g", { class: "edge " + edge.route });
    appendShape(shape, "path", {
      d: `M${from} C${shift(from, pull, bow)} ${shift(to, -pull, bow)} ${shift(to, -5)}`,
      fill: "none", stroke: color, "stroke-width": isThin ? 0.8 : 1.4,
      "stroke-dasharray": edge.goesBack ? "5,2" : "none" });
    appendShape(shape, "polygon", {
      points: `${to} ${shift(to, -6, 2.5)} ${shift(to, -6, -2.5)}`, fill: color });
    shapes.set(id, shape);
  }

  function bind(part, id, tooltip, onClick) {
    part.shape = shapes.get(id);
    if (!part.shape) return;
    appendShape(part.shape, "title", {}).textContent = tooltip;
    part.shape.addEventListener("click", (event) => {
      event.stopPropagation();
      onClick();
    });
  }

  for (const item of items) Object.assign(item, { previous: [], edges: [] });
  for (const node of nodes) Object.assign(node, { made: [], edges: [] });
  items.forEach((item, index) => {
    item.next = item.next.map((next) => items[next]);
    for (const next of item.next) next.previous.push(item);
    nodes[item.node].made.push(item);
    bind(item, "a_i" + index, item.name, () => follow(item));
    item.shape?.classList.add("port");
  });
  edges.forEach((edge, index) => {
    if (edge.route !== "graphviz") drawCurve(edge, "e" + index);
    const item = items[edge.item];
    item?.edges.push(edge);
    if (edge.kind !== null) for (const end of [edge.from, edge.to]) nodes[end].edges.push(edge);
    bind(edge, "e" + index, item ? item.name : edge.label, () =>
      item ? follow(item) : light([edge]));
    // A thin line is hard to hit.
    for (const path of edge.shape?.querySelectorAll("path") ?? [])
      edge.shape.appendChild(path.cloneNode()).classList.add("hit");
  });
  nodes.forEach((node, index) =>
    bind(node, "n" + index, node.detail || node.text, () => inspect(node)));

  const zoom = append(caption, "div", "", "zoom");
  const panel = append(caption, "div", "", "chain");
  const [width, height] = svg.getAttribute("viewBox").split(" ").slice(2).map(Number);
  const natural = 1.5;
  const fitting = () => Math.min(natural, (picture.clientWidth || width) / width);
  let scale;
  function setScale(next) {
    const ratio = next / (scale ?? next);
    const x = (picture.scrollLeft + picture.clientWidth / 2) * ratio - picture.clientWidth / 2;
    const y = (picture.scrollTop + picture.clientHeight / 2) * ratio - picture.clientHeight / 2;
    scale = next;
    svg.style.width = Math.floor(width * scale) + "px";
    svg.style.height = Math.floor(height * scale) + "px";
    picture.scrollTo(x, y);
  }
  append(zoom, "button", "\u2212").onclick = () => setScale(scale / 1.3);
  append(zoom, "button", "+").onclick = () => setScale(scale * 1.3);
  append(zoom, "button", "Fit").onclick = () => setScale(fitting());
  // Below this the text cannot be read, so a wide picture scrolls instead.
  setScale(Math.max(fitting(), 1.1));

  function reveal(node, block) {
    const from = picture.getBoundingClientRect(), to = node.shape.getBoundingClientRect();
    picture.scrollBy(to.left + to.width / 2 - from.left - from.width / 2,
      block ? to.top + to.height / 2 - from.top - from.height / 2 : 0);
  }
  if (nodes.length) reveal(nodes[0], false);

  function reset() {
    figure.classList.remove("following");
    svg.querySelectorAll(".on, .chosen").forEach((shape) => shape.classList.remove("on", "chosen"));
    panel.replaceChildren();
    append(panel, "p", "Click a coloured cell or an edge to follow its chain.");
  }

  // Dims all but these edges and items, and the nodes that they touch.
  function light(litEdges, litItems = []) {
    reset();
    figure.classList.add("following");
    const parts = [
      ...litEdges.flatMap((edge) => [edge, nodes[edge.from], nodes[edge.to],
        items[edge.item], items[edge.toItem]]),
      ...litItems.flatMap((item) => [item, nodes[item.node]]),
    ];
    for (const part of parts) part?.shape?.classList.add("on");
  }

  function list(heading, entries) {
    if (!entries.length) return;
    append(panel, "h3", heading);
    const rows = append(panel, "ul", "");
    for (const { node, item } of entries) {
      const row = append(rows, "li", "");
      append(row, "b", [item?.name, node.text].filter(Boolean).join(": "));
      append(row, "span", node.note);
      row.onclick = () => {
        if (item) follow(item);
        reveal(node, true);
      };
    }
  }

  function reach(start, direction) {
    const found = new Set([start]);
    for (const item of found) for (const other of item[direction]) found.add(other);
    return found;
  }

  // Lights what `chosen` comes from and leads to, and what reads the latter.
  function follow(chosen) {
    const earlier = reach(chosen, "previous"), later = reach(chosen, "next");
    const leadsOn = (edge) => items[edge.item].next.some((next) =>
      earlier.has(next) && (edge.toItem === null ? next.node === edge.to : next === items[edge.toItem]));
    light([...[...earlier].flatMap((item) => item.edges.filter(leadsOn)),
      ...[...later].flatMap((item) => item.edges)], [...earlier, ...later]);
    for (const part of [chosen, ...chosen.edges]) part.shape?.classList.add("chosen");

    const entry = (item) => ({ item, node: nodes[item.node] });
    const readers = chosen.edges.filter((edge) => !chosen.next.some((next) => next.node === edge.to));
    panel.replaceChildren();
    list("Selected", [entry(chosen)]);
    list("Comes from", [...new Set(chosen.previous)].map(entry));
    list("Used by", readers.map((edge) => ({ node: nodes[edge.to] })));
    list("Leads to", [...new Set(chosen.next)].map(entry));
  }

  function inspect(node) {
    if (node.made.length === 1 && node.made[0].next.length) return follow(node.made[0]);
    light(node.edges, node.made);
    node.shape.classList.add("on");
    panel.replaceChildren();
    list("Selected", [{ node: { ...node, text: node.detail || node.text } }]);
  }

  for (const row of figure.querySelectorAll(".legend li")) {
    const isKind = (part) => part.kind === Number(row.dataset.kind);
    row.onclick = () => light(edges.filter(isKind), items.filter(isKind));
  }
  picture.addEventListener("click", reset);
  reset();
});
