"""The Claude Code plugin, the Claude Desktop bundle, and the entries that the docs give for other hosts."""

import json
import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import version
from pathlib import Path

import anyio
import jsonschema
import pytest
from mcp import Client, StdioServerParameters

import node_packages
from requirements import needs
from set_up import home_fixture  # noqa: F401
from writegate.cli.serve import serve
from writegate.hooks.config import hook_settings

ROOT = Path(__file__).parents[3]
PLUGIN = ROOT / "integrations/claude-code"
TEXT, NAME = {"type": "string", "minLength": 1}, {"type": "string", "pattern": "^[a-z0-9]+(-[a-z0-9]+)*$"}


def only(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


def list_of(items):
    return {"type": "array", "items": items, "minItems": 1}


# From Claude Code's references for plugins, marketplaces and hooks. Unlike it, these refuse an unknown key.
PERSON = only("name", name=TEXT, email=TEXT, url=TEXT)
HOOK = only(
    "type", "command", type={"const": "command"}, command=TEXT, timeout={"type": "number"}, onFailure={"const": "block"}
)
EVENTS = (
    "SessionStart",
    "SessionEnd",
    "SubagentStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
)
SCHEMAS = {
    ".claude-plugin/plugin.json": only(
        "name", name=NAME, version=TEXT, description=TEXT, author=PERSON, keywords=list_of(TEXT)
    ),
    "../.claude-plugin/marketplace.json": only(
        *("name", "owner", "plugins"),
        name=NAME,
        owner=PERSON,
        plugins=list_of(only("name", "source", name=NAME, source={"const": f"./{PLUGIN.name}"}, description=TEXT)),
    ),
    ".mcp.json": only("mcpServers", mcpServers=only("writegate", writegate=only(command=TEXT, args=list_of(TEXT)))),
    "hooks/hooks.json": only(
        "hooks", hooks=only(**dict.fromkeys(EVENTS, list_of(only("hooks", matcher=TEXT, hooks=list_of(HOOK)))))
    ),
}


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_plugin_has_the_documented_form(name):
    jsonschema.validate(read(PLUGIN / name), SCHEMAS[name])


def test_the_plugin_keeps_up_with_the_package():
    assert read(PLUGIN / "hooks/hooks.json") == hook_settings("claude-code", ["writegate", "hook", "claude-code"])
    assert read(PLUGIN / ".claude-plugin/plugin.json")["version"] == version("writegate")


def test_the_entry_for_other_hosts_is_a_call_that_serve_takes(home):
    [block] = re.findall(r"```json\n(.*?)```", (ROOT / "docs/hosts.md").read_text(encoding="utf-8"), re.S)
    command, *options = json.loads(block)["mcpServers"]["writegate"]["args"]
    assert command == serve.name
    assert serve.make_context(command, options).params["upstreams"].is_absolute()


def test_the_bundle_passes_mcpb_and_serves_from_its_own_files(home):
    mcpb, bundle, unpacked = node_packages.command("@anthropic-ai/mcpb"), home / "writegate.mcpb", home / "unpacked"
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", home], cwd=ROOT, check=True)
    [wheel] = home.glob("*.whl")
    subprocess.run([sys.executable, ROOT / "integrations/claude-desktop/build.py", wheel, bundle], check=True)
    subprocess.run([*mcpb, "unpack", bundle, unpacked], check=True)
    subprocess.run([*mcpb, "validate", unpacked / "manifest.json"], check=True)
    assert set(zipfile.ZipFile(wheel).namelist()) < {
        name.removeprefix("src/") for name in zipfile.ZipFile(bundle).namelist()
    }
    dependencies = tomllib.loads((unpacked / "pyproject.toml").read_text())["project"]["dependencies"]
    assert {re.match(r"[\w-]+", line)[0] for line in dependencies} & {"mcp", "writegate", "pytest"} == {"mcp"}

    as_the_host = """
        const { getMcpConfigForManifest } = await import("@anthropic-ai/mcpb");
        const manifest = JSON.parse(process.argv[1]);
        const given = { manifest, extensionPath: process.argv[2], systemDirs: {}, userConfig: {}, pathSeparator: "/" };
        console.log(JSON.stringify(await getMcpConfigForManifest(given)));
    """
    manifest = read(unpacked / "manifest.json")
    command = [needs("node"), "--input-type=module", "--eval", as_the_host, json.dumps(manifest), unpacked]
    config = json.loads(subprocess.check_output(command, cwd=node_packages.NODE_FOLDER))
    *uv, script = config["args"]
    assert uv == ["run", "--directory", str(unpacked)]

    async def tools():
        # This environment stands in for the one that uv would download.
        variables = config["env"] | {"WRITEGATE_REVIEWER": "command:false"}
        async with Client(
            StdioServerParameters(command=sys.executable, args=[script], env=variables, cwd=unpacked)
        ) as c:
            return {tool.name for tool in (await c.list_tools()).tools}

    assert anyio.run(tools) >= {tool["name"] for tool in manifest["tools"]}
