"""Reading a policy. Apart from the runtime, since a server's tool list needs this and little else."""

from pathlib import Path

from writegate_policies import PACKS, Policy, PolicyError, load_pack, parse_policy
from writegate_tools.errors import InvalidInput
from writegate_tools.files import read_text


def load_policy(pack_or_file: str) -> Policy:
    if pack_or_file in PACKS:
        return load_pack(pack_or_file)
    path = Path(pack_or_file).expanduser()
    if not path.exists():
        raise InvalidInput(
            f"the policy `{pack_or_file}` is neither a file nor a pack; the packs are {', '.join(PACKS)}"
        )
    try:
        return parse_policy(read_text(path), path.stem)
    except PolicyError as error:
        raise InvalidInput(f"the policy `{path}` cannot be used: {error}") from error
