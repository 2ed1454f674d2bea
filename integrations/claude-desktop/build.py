"""Make the Claude Desktop bundle from a wheel.

The wheel's files go into the bundle, so the host installs only Writegate's dependencies and never asks an index for
a package of this name.
"""

import argparse
import json
import zipfile
from fnmatch import fnmatch
from importlib.metadata import PathDistribution
from pathlib import Path

HERE = Path(__file__).parent


def build(wheel: zipfile.ZipFile, output: Path) -> None:
    found = [entry for entry in zipfile.Path(wheel).iterdir() if fnmatch(entry.name, "writegate-*.dist-info")]
    if not found:
        raise ValueError(f"`{wheel.filename}` is not a wheel of Writegate")
    package = PathDistribution(found[0])
    manifest = json.loads((HERE / "manifest.json").read_text(encoding="utf-8")) | {"version": package.version}
    project = {
        "name": "writegate-bundle",
        "version": package.version,
        "requires-python": package.metadata["Requires-Python"],
        "dependencies": [requirement for requirement in package.requires if "extra ==" not in requirement],
    }
    settings = "".join(f"{key} = {json.dumps(value)}\n" for key, value in project.items())
    output.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr("manifest.json", json.dumps(manifest, indent=2))
        bundle.writestr("pyproject.toml", f"[project]\n{settings}")
        bundle.write(HERE / "server.py", "src/server.py")
        for member in wheel.infolist():
            bundle.writestr(f"src/{member.filename}", wheel.read(member))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("output", type=Path, help="such as dist/writegate.mcpb")
    arguments = parser.parse_args()
    try:
        with zipfile.ZipFile(arguments.wheel) as opened:
            build(opened, arguments.output)
    except (OSError, ValueError, zipfile.BadZipFile) as error:
        parser.error(str(error))
