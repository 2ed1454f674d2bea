"""Getting the model onto this machine and ready to run, once."""

import hashlib
import tempfile
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path
from safetensors.numpy import load_file

from writegate_tools.review.local import graph

BASE_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
BASE_REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
FILES = ("config.json", "tokenizer.json", "model.safetensors")
ADAPTER = Path(__file__).with_name("adapter.safetensors")


def adapter_id(adapter: Path | None) -> str:
    return hashlib.sha256(adapter.read_bytes()).hexdigest()[:8] if adapter else "stock"


def base_folder(named: Path | None) -> Path:
    """The user's folder, or else the pinned revision, downloaded with a progress bar if it is not here yet."""
    if named:
        if missing := [name for name in FILES if not (named / name).is_file()]:
            raise FileNotFoundError(f"the model folder `{named}` lacks {', '.join(missing)}")
        return named
    from huggingface_hub import hf_hub_download

    # With a commit as the revision, a file that is in the cache costs no request.
    files = [Path(hf_hub_download(BASE_MODEL, name, revision=BASE_REVISION)) for name in FILES]
    return files[0].parent


def prepared_folder(base: Path, adapter: Path | None) -> Path:
    weights = (base / "model.safetensors").resolve()
    inputs = f"{weights} {weights.stat().st_size} {weights.stat().st_mtime_ns} {adapter_id(adapter)} {graph.VERSION}"
    folder = user_cache_path("writegate", ensure_exists=True) / hashlib.sha256(inputs.encode()).hexdigest()[:16]
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            # Built aside and then renamed, so that an interrupted build is never taken for a whole one.
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                building = Path(scratch, "model")
                building.mkdir()
                graph.build_graph(base, load_file(adapter) if adapter else {}, building / "model.onnx")
                building.rename(folder)
    return folder
