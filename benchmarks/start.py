"""Start to tool list: `writegate serve` beside an empty server on the same SDK, in turns, with the official client.

python -m benchmarks.start [ROUNDS]
"""

import sys
import tempfile
import time
from statistics import median

import anyio
from mcp import Client, StdioServerParameters

EMPTY = "from mcp.server import MCPServer; MCPServer('empty').run()"


async def seconds_to_tool_list(arguments):
    start = time.perf_counter()
    async with Client(StdioServerParameters(command=sys.executable, args=arguments)) as client:
        await client.list_tools()
        return time.perf_counter() - start


def main(rounds=15):
    with tempfile.TemporaryDirectory() as folder:
        servers = [["-c", EMPTY], ["-m", "writegate", "serve", "--db", f"{folder}/ledger.db"]]
        # The first round fills the caches of bytecode and files, and is not counted.
        times = [[anyio.run(seconds_to_tool_list, server) for server in servers] for _ in range(int(rounds) + 1)][1:]
    empty, ours = map(median, zip(*times, strict=True))
    print(f"start to tool list, median of {rounds}: {ours:.2f} s; empty server {empty:.2f} s; {ours / empty:.2f} times")


if __name__ == "__main__":
    main(*sys.argv[1:])
