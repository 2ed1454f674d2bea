"""The program. A host runs a hook for every tool call, so that one path avoids loading the command line."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"]:
        from writegate.hooks import client

        if (options := client.plain_options(sys.argv[2:])) is not None:
            sys.exit(client.run(sys.argv[2], options))

    from writegate import cli

    cli.main(prog_name="writegate")


if __name__ == "__main__":
    main()
