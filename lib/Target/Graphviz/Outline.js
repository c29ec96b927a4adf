// Shows a large function as rows that fold, with its edges in a gutter at their left. Only the rows
// of open folds exist, and all have one height, so nothing needs to be measured. Page.js says what
// a view does.
function showOutline(graph, picture, buttons, actions) {
  const { nodes, items, edges, kinds } = graph;
  const rowHeight = 22, gutterWidth = 120, indent = 16, maxCallees = 3;
  const root = buildFolds(graph);
  const isToken = (kind) => !kinds[kind].isThin;
  const isControl = (edge) => edge.item === null;
  let lit, chosen;
  // If one partition is shown alone: its kind, and the nodes and folds that it passes through.
  let onlyKind, chain;

  // What a closed fold says of its ops.
  const folds = [];
  function summarize(fold) {
    folds.push(fold);
    const summary = { ops: 0, blocks: 0, first: Infinity, last: 0 };
    Object.assign(fold, summary, { callees: new Set(), reads: new Set(), writes: new Set() });
    for (const part of fold.parts) {
      const own = part.parts ? summarize(part) : summarizeNode(part);
      fold.ops += own.ops;
      fold.blocks += own.blocks + (part.style === "block");
      fold.first = Math.min(fold.first, own.first);
      fold.last = Math.max(fold.last, own.last);
      for (const key of ["callees", "reads", "writes"]) own[key].forEach((each) => fold[key].add(each));
    }
    fold.head = fold.parts[0]?.head ?? fold.parts[0];
    return fold;
  }
  function summarizeNode(node) {
    const isOp = node.style !== "bare";
    const getKinds = (parts) => (isOp ? parts.map((part) => part.kind).filter(isToken) : []);
    node.used = node.edges.filter((edge) => nodes[edge.to] === node && edge.toItem === null);
    return { ops: Number(isOp), blocks: 0, first: node.line || Infinity, last: node.line,
      callees: node.callee ? [node.callee] : [], reads: getKinds(node.used), writes: getKinds(node.made) };
  }
  summarize(root);

  // At first, a fold is open only if it holds much of the function.
  function foldAll() {
    for (const fold of folds) fold.isOpen = 3 * fold.size > root.size;
  }

  function appendChip(row, text, kind, isFilled, onClick) {
    const chip = append(row, "span", text, isFilled ? "port" : "port read");
    chip.style.setProperty("--color", kinds[kind].color);
    chip.classList.toggle("thin", kinds[kind].isThin);
    onOwnClick(chip, onClick);
    return chip;
  }
  function markElement(element, part) {
    element.classList.toggle("on", lit.has(part));
    element.classList.toggle("chosen", chosen.has(part));
  }
  const showsKind = (kind) => onlyKind === undefined || kind === onlyKind;
  const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

  function appendItems(row, node) {
    for (const item of node.made.filter((each) => each.hasPort && showsKind(each.kind)))
      markElement(appendChip(row, item.name, item.kind, true, () => actions.follow(item)), item);
  }

  function fillNodeRow(row, node) {
    row.classList.add("node", node.style);
    row.title = node.detail;
    append(row, "b", node.text);
    for (const edge of node.used.filter((each) => isToken(each.kind) && showsKind(each.kind)))
      if (!node.made.some((item) => item.kind === edge.kind))
        markElement(appendChip(row, items[edge.item].name, edge.kind, false,
          () => actions.followEdge(edge)), items[edge.item]);
    appendItems(row, node);
    append(row, "span", node.note, "note");
    markElement(row, node);
    onOwnClick(row, () => actions.inspect(node));
  }

  function fillFoldRow(row, fold, header) {
    row.classList.add("fold", fold.style);
    markElement(row, fold);
    row.setAttribute("aria-expanded", fold.isOpen);
    const name = fold.name || (fold.style === "arm" ? `${fold.parts[0].name}\u2026` : fold.head.text);
    const entries = fold.head.edges.filter((edge) => isControl(edge) && nodes[edge.to] === fold.head);
    append(row, "b", name);
    if (entries.length === 1 && entries[0].label) append(row, "span", "on " + entries[0].label, "when");
    const lines = fold.first < fold.last ? `lines ${fold.first}\u2013${fold.last}` : `line ${fold.last}`;
    const notes = [fold.last && lines, fold.blocks && count(fold.blocks, "block"), count(fold.ops, "op")];
    append(row, "span", notes.filter(Boolean).join(" \u00b7 "), "note");
    if (header) appendItems(row, header);
    if (!fold.isOpen) {
      const touched = [...new Set([...fold.reads, ...fold.writes])].sort((a, b) => a - b);
      for (const kind of touched.filter(showsKind))
        appendChip(row, kinds[kind].name.replace("partition ", ""), kind, fold.writes.has(kind),
          () => actions.selectKind(kind)).title = (fold.writes.has(kind) ? "writes " : "reads ") + kinds[kind].name;
      const callees = [...fold.callees];
      append(row, "span", callees.slice(0, maxCallees).join(", ") +
        (callees.length > maxCallees ? ", \u2026" : ""), "callees");
    }
    onOwnClick(row, () => {
      fold.isOpen = !fold.isOpen;
      render();
    });
  }

  // Edges that start in one row, or that merge in one, share a vertical line. Short ones get the
  // lanes next to the rows.
  function drawEdges(gutter, shown, numRows) {
    const links = shown.map((edge) => [edge, nodes[edge.from].row, nodes[edge.to].row])
      .filter(([, from, to]) => from !== undefined && to !== undefined && from !== to);
    const fanOut = new Uint32Array(numRows), fanIn = new Uint32Array(numRows);
    for (const [, from, to] of links) ++fanOut[from], ++fanIn[to];
    const nets = new Map();
    for (const [edge, from, to] of links) {
      const merges = fanIn[to] > fanOut[from];
      const key = [edge.kind, merges ? "to" + to : from, to < from, chosen.has(edge)].join();
      if (!nets.has(key)) nets.set(key, { edge, goesBack: to < from, starts: new Set(), ends: new Set() });
      const net = nets.get(key);
      net.starts.add(from);
      net.ends.add(to);
      net.top = Math.min(net.top ?? from, from, to);
      net.bottom = Math.max(net.bottom ?? from, from, to);
    }
    const lanes = [];
    for (const net of [...nets.values()].sort((a, b) => a.bottom - a.top - (b.bottom - b.top))) {
      const isFree = (taken) => !taken.subarray(net.top, net.bottom).includes(1);
      net.lane = lanes.findIndex(isFree);
      if (net.lane < 0) net.lane = lanes.push(new Uint8Array(numRows)) - 1;
      lanes[net.lane].fill(1, net.top, net.bottom);
    }
    const step = Math.min(12, (gutterWidth - 20) / lanes.length);
    for (const { edge, goesBack, starts, ends, lane } of nets.values()) {
      // An edge leaves from the lower part of a row, and arrives at the upper part.
      const x = gutterWidth - 16 - lane * step;
      const leaving = [...starts].map((row) => (row + 0.7) * rowHeight);
      const arriving = [...ends].map((row) => (row + 0.35) * rowHeight);
      const all = [...leaving, ...arriving].sort((a, b) => a - b);
      const { color, isThin } = kinds[edge.kind];
      const shape = appendShape(gutter, "g", { class: "edge" });
      appendShape(shape, "path", { fill: "none", stroke: color, "stroke-width": isThin ? 1 : 1.5,
        "stroke-dasharray": goesBack ? "5,2" : "none",
        d: `M${x},${all[0]}V${all.at(-1)}` + all.map((y) => `M${x},${y}H${gutterWidth}`).join("") });
      appendShape(shape, "path", { class: "tip", fill: color,
        d: arriving.map((y) => `M${gutterWidth},${y}l-7,3v-6z`).join("") });
      markElement(shape, edge);
    }
  }

  function render() {
    for (const node of nodes) node.row = undefined;
    const list = document.createElement("div");
    list.className = "outline";
    list.style.setProperty("--row", rowHeight + "px");
    let numRows = 0;
    const isShown = (part) => !chain || chain.has(part);
    function assignRow(part, row) {
      if (part.parts) part.parts.forEach((each) => assignRow(each, row));
      else part.row = row;
    }
    function addRows(parts, depth) {
      for (const part of parts.filter(isShown)) {
        const row = append(list, "div", "", "row");
        row.style.paddingLeft = depth * indent + 4 + "px";
        // The row of a block also stands for its first node, which has its arguments.
        const header = part.style === "block" && part.head.style === "bare" ? part.head : undefined;
        assignRow(part.isOpen ? header ?? {} : part, numRows++);
        if (part.parts) fillFoldRow(row, part, part.isOpen && header);
        else fillNodeRow(row, part);
        if (part.isOpen) addRows(part.parts.filter((each) => each !== header), depth + 1);
      }
    }
    addRows(root.parts, 0);
    list.style.marginLeft = gutterWidth + "px";
    const gutter = appendShape(list, "svg", { width: gutterWidth, height: numRows * rowHeight });
    drawEdges(gutter, edges.filter(lit.size ? (edge) => lit.has(edge) : isControl), numRows);
    picture.replaceChildren(list);
  }

  append(buttons, "button", "Fold").onclick = () => {
    foldAll();
    render();
  };
  append(buttons, "button", "Unfold").onclick = () => {
    for (const fold of folds) fold.isOpen = true;
    render();
  };
  foldAll();

  function mark(newLit, newChosen, kind) {
    [lit, chosen] = [newLit, newChosen];
    // Iteration also visits what is added.
    for (const part of lit) if (part.fold) lit.add(part.fold);
    // A chain stays alone while the selection moves along it.
    if (kind !== undefined) [onlyKind, chain] = [kind, lit];
    else if (![...chosen].some((part) => chain?.has(part))) onlyKind = chain = undefined;
    render();
  }
  function reveal(node) {
    for (let fold = node.fold; fold; fold = fold.fold) fold.isOpen = true;
    render();
    picture.scrollTop = (node.row ?? 0) * rowHeight - picture.clientHeight / 2;
  }
  return { mark, reveal };
}
