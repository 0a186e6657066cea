"""Prints the names that users' scripts and plugins rely on, one a line."""

import click

from e2eplan import api
from e2eplan.authoring.mcp_server import tools
from e2eplan.cli.main import e2e


def names():
    context = click.Context(e2e)
    for name in e2e.list_commands(context):
        yield f"command {name}"
        for parameter in e2e.get_command(context, name).params:
            flags = [*parameter.opts, *parameter.secondary_opts] if isinstance(parameter, click.Option) else []
            yield from (f"command {name} {flag}" for flag in flags)
    for name, tool in tools.TOOLS.items():
        schema = tools.input_schema(tool)
        yield f"tool {name} requires {sorted(schema.get('required', ()))}"
        yield from (f"tool {name} {argument}" for argument in schema.get("properties", ()))
    yield from (f"api {name}" for name in api.__all__ if hasattr(api, name))
    for kind in (api.Context, api.Fixture, api.FixtureHost):
        yield from (f"api {kind.__name__}.{member}" for member in dir(kind) if not member.startswith("_"))


if __name__ == "__main__":
    print(*names(), sep="\n")
