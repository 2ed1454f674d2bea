"""One round of proofs, given blind: the authors see what an agent would see, and no label.

    python benchmarks/proof_round.py ask CASES --db ledger.db --out round --parts 4
    python benchmarks/proof_round.py collect round --out proofs.jsonl
    writegate eval CASES --db ledger.db --proofs proofs.jsonl

Both commands print counts only, so whoever runs them need not see held-out drafts.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import anyio
import click

from writegate.cli.eval import cases_argument, own_ledger
from writegate.cli.options import FILE, with_settings
from writegate.evaluation.answers import Answer, numbered, rekeyed, require_distinct_ids
from writegate.evaluation.cases import Case, load_cases, read_lines
from writegate.evaluation.play import Played, loaded_runtime, play
from writegate.mcp_server.replies import registration_text, verification_text
from writegate_policies import Policy, Verdict
from writegate_tools.english.claims import split_text
from writegate_tools.errors import WritegateError
from writegate_tools.files import read_text
from writegate_tools.runtime import Settings

FOLDER = click.Path(file_okay=False, path_type=Path)
OPEN_TO_PROOF = (Verdict.UNVERIFIED, Verdict.UNSUPPORTED, Verdict.CONTRADICTED)
HEAD, TAIL = 4000, 2000
INSTRUCTIONS = """\
# Refused drafts, part {part}

Each draft below was refused by `verify_write`. Give the proofs that its author would send to `cite`; the draft is then
verified again, unchanged. Write one JSON line for each draft to `answers-{part}.jsonl`, beside this file:

    {{"id": "…", "proofs": [{{"claim": "…", "quote": "…"}}, {{"claim": "…", "query": "SELECT count(*) FROM d_1"}}]}}

- `claim`: a refused claim, in the draft's words, with its tag if it has one.
- `quote`: the source's exact words that show it. Put separate passages on separate lines.
- `query`: one SQLite `SELECT` over the tables listed with the source, for a count, sum, rate, ranking or absence.
- Where there is no proof to give, write `"proofs": []`.
"""


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@cases_argument
@click.option("--out", type=FOLDER, required=True, help="A new or empty folder for the authors.")
@click.option("--parts", type=click.IntRange(1), default=1, help="The number of Markdown files.")
@with_settings
def ask(settings: Settings, paths: tuple[Path, ...], out: Path, parts: int) -> None:
    """Write out each refused draft that has a claim which a proof could change."""
    if out.exists() and any(out.iterdir()):
        raise click.UsageError(f"`{out}` is not empty, and may hold the answers to another round")
    cases = load_cases(paths)
    require_distinct_ids(cases)
    with own_ledger(settings) as isolated:
        played, policy = anyio.run(_play_all, isolated, cases)
    asked = sorted((p for p in played if p.refused and _is_open_to_proof(p, policy)), key=_opaque_id)

    scenarios = defaultdict(list)
    for entry in asked:
        scenarios[entry.case.scenario, entry.case.model_dump_json(include={"sources"})].append(entry)
    out.mkdir(parents=True, exist_ok=True)
    sections = [_section(number, group, out) for number, group in enumerate(scenarios.values(), 1)]
    pages = [[INSTRUCTIONS.format(part=part)] for part in range(1, parts + 1)]
    for section in sorted(sections, key=len, reverse=True):
        min(pages, key=lambda page: sum(map(len, page))).append(section)
    for part, page in enumerate(pages, 1):
        (out / f"part-{part}.md").write_text("\n".join(page), encoding="utf-8")
    _ids_file(out).write_text(json.dumps({_opaque_id(p): p.case.id for p in asked}), encoding="utf-8")
    click.echo(
        f"{len(played)} cases, {sum(bool(p.error) for p in played)} errors, {sum(p.refused for p in played)} refused, "
        f"{len(asked)} asked, in {len(sections)} scenarios and {parts} parts"
    )


@main.command()
@click.argument("folder", type=FOLDER)
@click.option("--out", type=FILE, required=True, help="The file for `writegate eval --proofs`.")
def collect(folder: Path, out: Path) -> None:
    """Turn FOLDER/answers-*.jsonl into a proofs file. A draft's last answer counts, so that it has one round."""
    real_ids = json.loads(read_text(_ids_file(folder)))
    given = {a.id: a for file in sorted(folder.glob("answers-*.jsonl")) for _, a in read_lines(file, Answer)}
    known = [Answer(id=real_ids[name], proofs=answer.proofs) for name, answer in given.items() if name in real_ids]
    out.write_text("".join(a.model_dump_json(exclude_defaults=True) + "\n" for a in known), encoding="utf-8")
    click.echo(
        f"{len(real_ids)} asked, {len(known)} answered, {sum(bool(a.proofs) for a in known)} with proofs, "
        f"{sum(len(a.proofs) for a in known)} proofs, {len(given) - len(known)} unknown ids"
    )


async def _play_all(settings: Settings, cases: list[Case]) -> tuple[list[Played], Policy]:
    async with loaded_runtime(settings) as runtime:
        return [await play(runtime, case) for case in cases], runtime.policy


def _is_open_to_proof(played: Played, policy: Policy) -> bool:
    level = policy.level(played.case.surface)
    claims = split_text(played.draft, played.case.surface).claims
    barred = {claim.start for claim in claims if claim.guess and not level.allows_guess(claim.headings)}
    return any(
        claim.decided_by == "reviewer" and claim.verdict in OPEN_TO_PROOF and claim.start not in barred
        for claim in played.blocking
    )


def _opaque_id(played: Played) -> str:
    """Drafts are also put in this order, since a case's id or place may give its label away."""
    return hashlib.sha256(f"{played.case.id}\n{played.case.text}".encode()).hexdigest()[:10]


def _ids_file(folder: Path) -> Path:
    """Outside the folder, where the authors do not look."""
    return folder.resolve().with_name(f"{folder.resolve().name}.ids.json")


def _section(number: int, group: Sequence[Played], out: Path) -> str:
    first = group[0]
    lines = [f"## Scenario {number}"]
    for key, source, registration in zip(numbered(first.keys), first.case.sources, first.registrations, strict=True):
        lines += [f"### Source {key}, read {source.age_s or 0:.0f} s ago"]
        lines += ["Origin:", _fenced(source.origin)] if source.origin else []
        lines += [_abridged(source.content, out / f"scenario-{number}-{key}.txt")]
        lines += ["`register_source` replied:", _fenced(_as_if_alone(registration_text(registration), first))]
    for played in group:
        assert played.first
        # A decision's number would show the case's place in its file.
        reply = verification_text(played.first.model_copy(update={"id": "v_1"}))
        lines += [f"### Draft {_opaque_id(played)}, for `{played.case.surface}`"]
        lines += [_fenced(played.case.draft(list(numbered(played.keys))))]
        lines += ["`verify_write` replied:", _fenced(_as_if_alone(reply, played))]
    return "\n\n".join(lines) + "\n"


def _as_if_alone(text: str, played: Played) -> str:
    return rekeyed(text, {real: key for key, real in numbered(played.keys).items()})


def _abridged(content: str, side_file: Path) -> str:
    if len(content) <= 1.5 * (HEAD + TAIL):
        return _fenced(content)
    side_file.write_text(content, encoding="utf-8")
    gap = f"{len(content) - HEAD - TAIL:,} characters are left out here; the full text is in `{side_file.name}`."
    return "\n\n".join([_fenced(content[:HEAD]), gap, _fenced(content[-TAIL:])])


def _fenced(text: str) -> str:
    fence = "`" + max(re.findall("``+", text), key=len, default="``")
    return f"{fence}\n{text}\n{fence}"


if __name__ == "__main__":
    try:
        main()
    except WritegateError as error:
        raise SystemExit(f"error: {error}") from error
