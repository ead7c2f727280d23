"""A collection through `skmt mcp`, as an assistant's program uses it."""

import subprocess
from itertools import count
from pathlib import Path

import msgspec

from benchmarks.features.timing import DOCUMENTS, QUESTIONS, WORDS, Timing, Timings, seconds, typical
from benchmarks.harness import SKMT

_GREETING = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "features", "version": "1"}}


def as_an_assistant(home: Path) -> Timings:
    ids, pipe = count(1), subprocess.PIPE
    with subprocess.Popen([SKMT, "--home", home, "mcp"], stdin=pipe, stdout=pipe) as process:

        def tell(**message: object) -> None:
            assert process.stdin
            process.stdin.write(msgspec.json.encode({"jsonrpc": "2.0", **message}) + b"\n")
            process.stdin.flush()

        def ask(method: str, parameters: object) -> None:
            assert process.stdout
            tell(id=next(ids), method=method, params=parameters)
            assert not msgspec.json.decode(process.stdout.readline())["result"].get("isError")

        def call(tool: str, **arguments: object) -> None:
            ask("tools/call", {"name": tool, "arguments": arguments})

        yield Timing("Start-up", "MCP", seconds(lambda: ask("initialize", _GREETING)))
        tell(method="notifications/initialized")
        for feature, took in {
            "Search": typical(lambda word: call("search", query=word), WORDS),
            "Passages": typical(lambda text: call("passages", query=text), QUESTIONS),
            "A document": typical(lambda id: call("document", id=id), DOCUMENTS),
            "Entities": typical(lambda word: call("entities", query=word), WORDS),
        }.items():
            yield Timing(feature, "MCP", took)
