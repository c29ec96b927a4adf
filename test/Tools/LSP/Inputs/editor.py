"""Speaks to mem-lsp-server as an editor does, and prints the answers.

It opens each file. A comment `// hover TEXT` or `// definition TEXT` asks about the first TEXT of
the line before. Then it edits the file, as `// replace OLD NEW` says, and undoes that.
Usage: editor.py FILE...
"""

import json
import re
import subprocess
import sys
from pathlib import Path

server = subprocess.Popen(["mem-lsp-server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def receive():
    length = int(server.stdout.readline().split(b":")[1])
    server.stdout.readline()
    return json.loads(server.stdout.read(length))


def ask(method, **params):
    send(id=1, method=method, params=params)
    return receive()["result"]


def quote(text, span):
    """The number of the line of `span`, and its text."""
    start, end = span["start"], span["end"]
    line = text.splitlines()[start["line"]]
    return f"{start['line'] + 1}: {line[start['character'] : end['character']]}"


def notify(method, text, **params):
    send(method=method, params=params)
    found = receive()["params"]["diagnostics"]
    for each in found:
        print(f"diagnostic at {quote(text, each['range'])}: {each['message']}")
    print(len(found), "diagnostics")


def visit(file):
    text = file.read_text()
    document = {"uri": file.resolve().as_uri(), "languageId": "mlir", "version": 1}
    notify("textDocument/didOpen", text, textDocument={**document, "text": text})
    lines = text.splitlines()
    code = 0
    for number, line in enumerate(lines):
        if not line.lstrip().startswith("//"):
            code = number
        elif step := re.fullmatch(r"\s*// (hover|definition) (\S+)", line):
            position = {"line": code, "character": lines[code].index(step[2]) + 1}
            answer = ask(f"textDocument/{step[1]}", textDocument=document, position=position)
            if step[1] == "hover":
                print("hover:", " ".join(answer["contents"]["value"].split()))
            else:
                print("definition at", quote(text, answer[0]["range"]))
        elif step := re.fullmatch(r"\s*// replace (\S+) (\S+)", line):
            edited = [*lines[:code], lines[code].replace(step[1], step[2], 1), *lines[code + 1 :]]
            for version in ("\n".join(edited), text):
                document["version"] += 1
                changes = {"textDocument": document, "contentChanges": [{"text": version}]}
                notify("textDocument/didChange", version, **changes)


assert ask("initialize", capabilities={})["capabilities"]["hoverProvider"]
for name in sys.argv[1:]:
    visit(Path(name))
ask("shutdown")
send(method="exit")
sys.exit(server.wait())
