"""Drives a headless Chromium through its DevTools protocol, over pipes."""

import base64
import contextlib
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO


class Page:
    """A tab. A script's error, or a load of another resource, ends up in `faults`."""

    def __init__(self, commands: BinaryIO, replies: BinaryIO) -> None:
        self.faults: list[str] = []
        self._commands, self._replies = commands, replies
        self._unread = b""
        self._session: dict[str, str] = {}
        target = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network"):
            self._call(f"{domain}.enable")

    def _receive(self) -> Any:
        while b"\0" not in self._unread:
            chunk = self._replies.read(1 << 16)
            if not chunk:
                raise RuntimeError("Chromium has ended")
            self._unread += chunk
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        method = message.get("method")
        if method in ("Runtime.exceptionThrown", "Page.javascriptDialogOpening") or (
            method == "Network.requestWillBeSent" and message["params"]["type"] != "Document"
        ):
            self.faults.append(text.decode())
        return message

    def _send(self, method: str, **params: Any) -> None:
        message = {"id": 1, "method": method, "params": params, **self._session}
        self._commands.write(json.dumps(message).encode() + b"\0")

    def _call(self, method: str, **params: Any) -> Any:
        self._send(method, **params)
        while "id" not in (message := self._receive()):
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def load(self, file: Path, width: int = 1200, height: int = 900) -> None:
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self._call("Emulation.setDeviceMetricsOverride", **size)
        self._call("Page.navigate", url=file.resolve().as_uri())
        self.evaluate(
            "new Promise((done) => document.readyState === 'complete'"
            " ? done() : addEventListener('load', () => done()))"
        )

    def evaluate(self, code: str) -> Any:
        reply = self._call(
            "Runtime.evaluate", expression=code, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{code}: {reply['result']['description']}")
        return reply["result"].get("value")

    def texts(self, selector: str) -> list[str]:
        """Returns the text of each element that matches `selector`."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return list(self.evaluate(f"{found}.map((each) => each.textContent)"))

    def click(self, selector: str, text: str) -> None:
        """Moves the mouse onto the first match whose text starts with `text`, and clicks."""
        x, y = self.evaluate(f"""{{
            const element = [...document.querySelectorAll({json.dumps(selector)})]
                .find((each) => each.textContent.trim().startsWith({json.dumps(text)}));
            element.scrollIntoView({{block: "nearest", inline: "nearest"}});
            const box = element.getBoundingClientRect();
            let point = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
            const path = element.querySelector("path");
            if (path)
                point = path.getPointAtLength(path.getTotalLength() / 2)
                    .matrixTransform(path.getScreenCTM());
            [point.x, point.y];
        }}""")
        for kind in ("mousePressed", "mouseReleased"):
            self._call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def screenshot(self) -> bytes:
        return base64.b64decode(self._call("Page.captureScreenshot")["data"])

    def close(self) -> None:
        self._session = {}
        self._send("Browser.close")


@contextlib.contextmanager
def open_page() -> Iterator[Page]:
    (their_input, our_output), (our_input, their_output) = os.pipe(), os.pipe()
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        open(our_output, "wb", buffering=0) as commands,
        open(our_input, "rb", buffering=0) as replies,
    ):
        # Chromium talks on descriptors 3 and 4. Its sandbox does not start as root.
        process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh"]
            + [
                "--headless",
                "--no-sandbox",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--disable-lcd-text",
            ]
            + ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
            + ["--no-proxy-server", "--remote-debugging-pipe", f"--user-data-dir={profile}"],
            stdin=their_input,
            stdout=their_output,
            stderr=subprocess.DEVNULL,
        )
        os.close(their_input)
        os.close(their_output)
        try:
            page = Page(commands, replies)
            yield page
            page.close()
            process.wait(timeout=60)
        finally:
            process.kill()
            process.wait()
