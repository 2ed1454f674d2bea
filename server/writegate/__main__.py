"""The program. A host runs a hook for every tool call, so that one path avoids loading the command line."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"]:
        from writegate.hooks import client

        if (options := client.plain_options(sys.argv[2:])) is not None:
            sys.exit(client.run(sys.argv[2], options))

    from writegate import cli

    try:
        cli.main(prog_name="writegate")
    except SystemExit as leaving:
        _leave_loading_model(leaving.code)
        raise


def _leave_loading_model(status: object) -> None:
    """If Python shuts down while onnxruntime loads a model in another thread, the process aborts."""
    import os
    import threading

    if isinstance(status, int) and any(thread.name.startswith("load ") for thread in threading.enumerate()):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


if __name__ == "__main__":
    main()
