"""The command line."""

from typing import Any

import click

from writegate.cli.serve import serve
from writegate_tools.errors import WritegateError

WRONG_CALL = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WritegateError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(WRONG_CALL)


@click.group(cls=_Commands, commands=[serve])
@click.version_option(package_name="writegate")
def main() -> None:
    """Check an agent's claims against what it really saw, before it writes."""
