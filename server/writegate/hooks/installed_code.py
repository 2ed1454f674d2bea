"""What is installed, so that a warm process can tell that it has been upgraded."""

import os
import sysconfig
from importlib.util import find_spec

_PACKAGES = ("writegate", "writegate_tools", "writegate_policies")


def snapshot() -> set[object]:
    """Each of Writegate's files, since `git pull` in a checkout changes no version, and each library's version."""
    specs = filter(None, map(find_spec, _PACKAGES))
    folders = [folder for spec in specs for folder in spec.submodule_search_locations or ()]
    libraries = sysconfig.get_path("purelib")
    seen: set[object] = set()
    try:
        while folders:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    if entry.is_file():
                        seen.add((entry.path, entry.stat().st_mtime_ns, entry.stat().st_size))
                    elif entry.is_dir() and entry.name != "__pycache__":
                        folders.append(entry.path)
        seen.update(name for name in os.listdir(libraries) if name.endswith(".dist-info"))  # noqa: PTH208
    except OSError as error:
        # An upgrade is under way.
        seen.add(error.filename)
    return seen
