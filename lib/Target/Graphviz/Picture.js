// Brings Graphviz's picture to life. Page.js says what a view does.
function showPicture({ nodes, items, edges, kinds, isHorizontal }, picture, buttons, actions) {
  const svg = picture.querySelector("svg");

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
    onOwnClick(part.shape, onClick);
  }

  items.forEach((item, index) => {
    bind(item, "a_i" + index, item.name, () => actions.follow(item));
    item.shape?.classList.add("port");
  });
  edges.forEach((edge, index) => {
    if (edge.route !== "graphviz") drawCurve(edge, "e" + index);
    bind(edge, "e" + index, items[edge.item]?.name ?? edge.label, () => actions.followEdge(edge));
    // A thin line is hard to hit.
    for (const path of edge.shape?.querySelectorAll("path") ?? [])
      edge.shape.appendChild(path.cloneNode()).classList.add("hit");
  });
  nodes.forEach((node, index) =>
    bind(node, "n" + index, node.detail || node.text, () => actions.inspect(node)));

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
  append(buttons, "button", "\u2212").onclick = () => setScale(scale / 1.3);
  append(buttons, "button", "+").onclick = () => setScale(scale * 1.3);
  append(buttons, "button", "Fit").onclick = () => setScale(fitting());
  // Below this the text cannot be read, so a wide picture scrolls instead.
  setScale(Math.max(fitting(), 1.1));

  function reveal(node, block) {
    const from = picture.getBoundingClientRect(), to = node.shape.getBoundingClientRect();
    picture.scrollBy(to.left + to.width / 2 - from.left - from.width / 2,
      block ? to.top + to.height / 2 - from.top - from.height / 2 : 0);
  }
  if (nodes.length) reveal(nodes[0], false);

  function mark(lit, chosen) {
    svg.querySelectorAll(".on, .chosen").forEach((shape) => shape.classList.remove("on", "chosen"));
    for (const part of lit) part.shape?.classList.add("on");
    for (const part of chosen) part.shape?.classList.add("chosen");
  }
  return { mark, reveal: (node) => reveal(node, true) };
}
