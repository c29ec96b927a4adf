function append(parent, tag, text, className) {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

function appendShape(parent, tag, attributes) {
  const shape = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

// The click does not reach the background, which would clear the selection.
function onOwnClick(element, onClick) {
  element.addEventListener("click", (event) => {
    event.stopPropagation();
    onClick();
  });
}

// Brings each figure to life, once. Names reach the page only as textContent.
//
// This keeps the selection and the panel. A view, which is a picture or an outline, calls the
// `actions` on clicks. Its `mark(lit, chosen, kind)` shows sets of nodes, items and edges, and
// `reveal(node)` scrolls to one.
document.querySelectorAll(".memopt-view:not(.ready)").forEach((figure) => {
  figure.classList.add("ready");
  const graph = JSON.parse(figure.dataset.graph);
  const { nodes, items, edges } = graph;
  for (const item of items) Object.assign(item, { previous: [], edges: [] });
  for (const node of nodes) Object.assign(node, { made: [], edges: [] });
  for (const item of items) {
    item.next = item.next.map((next) => items[next]);
    for (const next of item.next) next.previous.push(item);
    nodes[item.node].made.push(item);
  }
  for (const edge of edges) {
    items[edge.item]?.edges.push(edge);
    if (edge.kind !== null) for (const end of [edge.from, edge.to]) nodes[end].edges.push(edge);
  }

  const picture = figure.querySelector(".picture");
  const caption = figure.querySelector("figcaption");
  const buttons = append(caption, "div", "", "zoom");
  const panel = append(caption, "div", "", "chain");
  // The legend of a large function would push these out of sight.
  if (graph.isOutline) caption.append(caption.querySelector(".legend"));
  const followEdge = (edge) => (edge.item === null ? light([edge]) : follow(items[edge.item]));
  const view = (graph.isOutline ? showOutline : showPicture)(
    graph, picture, buttons, { follow, followEdge, inspect, selectKind });

  function showHint() {
    panel.replaceChildren();
    append(panel, "p", graph.isOutline
      ? "Click a row to unfold it, or a partition to see its chain alone."
      : "Click a coloured cell or an edge to follow its chain.");
  }

  function reset() {
    figure.classList.remove("following");
    view.mark(new Set(), new Set());
    showHint();
  }

  // Dims all but these edges and items, and the nodes that they touch.
  function light(litEdges, litItems = [], chosen = [], kind) {
    figure.classList.add("following");
    const lit = new Set([
      ...litEdges.flatMap((edge) => [edge, nodes[edge.from], nodes[edge.to],
        items[edge.item], items[edge.toItem]]),
      ...litItems.flatMap((item) => [item, nodes[item.node]]),
      ...chosen,
    ]);
    lit.delete(undefined);
    view.mark(lit, new Set(chosen), kind);
    showHint();
  }

  function list(heading, entries) {
    if (!entries.length) return;
    append(panel, "h3", heading);
    const rows = append(panel, "ul", "");
    for (const { node, item, text } of entries) {
      const row = append(rows, "li", "");
      append(row, "b", [item?.name, text || node.text].filter(Boolean).join(": "));
      append(row, "span", node.note);
      row.onclick = () => {
        if (item) follow(item);
        view.reveal(node);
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
      ...[...later].flatMap((item) => item.edges)], [...earlier, ...later],
      [chosen, ...chosen.edges]);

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
    light(node.edges, node.made, [node]);
    panel.replaceChildren();
    list("Selected", [{ node, text: node.detail }]);
  }

  function selectKind(kind) {
    const isKind = (part) => part.kind === kind;
    light(edges.filter(isKind), items.filter(isKind), [], kind);
  }

  for (const row of figure.querySelectorAll(".legend li"))
    row.onclick = () => selectKind(Number(row.dataset.kind));
  picture.addEventListener("click", reset);
  reset();
});
