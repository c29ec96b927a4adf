"""Prints the DOT on standard input as Graphviz understands it, a line for each part."""

import json
import re
import subprocess
import sys
from typing import Any


def words(part: Any) -> list[str]:
    return [step["text"] for step in part.get("_ldraw_", []) if step["op"] == "T"]


def main() -> None:
    laid_out = subprocess.run(["dot", "-Tjson"], capture_output=True, check=True)
    assert not laid_out.stderr, laid_out.stderr
    graph = json.loads(laid_out.stdout, strict=False)
    parts = graph["objects"]
    lines = ["legend " + " | ".join(words(graph))]
    for part in parts:
        if "nodes" not in part:
            lines.append("node " + " | ".join(words(part)))
        elif words(part):
            heads = sorted(words(parts[node])[0] for node in part["nodes"])
            lines.append(f"box {words(part)[0]}: {' | '.join(heads)}")

    def end(edge: Any, side: str) -> str:
        node = parts[edge[side]]
        port = edge.get(side + "port", "").split(":")[0]
        cell = re.search(rf'port="{port}".*?<font.*?>(.*?)<', node["label"])
        return cell[1] if cell and port != "text" else words(node)[0]

    for edge in graph.get("edges", []):
        if edge.get("style") != "invis":
            back = edge.get("dir") == "back"
            start, stop = (end(edge, side) for side in ("tail", "head")[:: -1 if back else 1])
            label = "".join(words(edge))
            lines.append(f"{'back' if back else 'edge'} {edge['color']} {start} -> {stop}{label}")
    sys.stdout.buffer.write("".join(line + "\n" for line in lines).encode())


main()
