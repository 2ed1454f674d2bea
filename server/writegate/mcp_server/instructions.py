"""What the agent is told. Some hosts cut each of these at 2 kB."""

INSTRUCTIONS = """\
Writegate checks that what you write comes from what you saw. Use it before you write anything that people will act \
on: a ticket, pull request, commit, chat message, incident record or runbook.

1. After each read that you may rely on, call register_source with the exact output and the command that gave it. \
Register what the user told you too, as `recorded`.
2. Draft. Keep to what the sources show. Tags such as [REF|d_1] are optional. Label a guess ("Hypothesis: ..."), and \
say what you did not run or could not verify: that needs no source.
3. Call verify_write with the draft and its surface.
4. Only on `allow`, write `clean_text`, unchanged. `block` and `unverified` both mean: do not write. Follow each \
claim's `fix` and verify again. Change only the words at fault, and keep every caveat. If a true claim was \
not found, point at its evidence with cite.

How a system is now needs a `live` source, read in the last few minutes; otherwise say when ("as of 14:02 UTC"). What \
a field or flag means, and a runbook's steps, need a `reference`. Never register text that you made up or summarised. \
Use one `task` label throughout.

A sub-agent registers what it reads and keeps the tags in its report. Register that report unchanged, as `agent`."""

REGISTER_SOURCE = """\
Keep something that you saw, so that claims can rest on it. Returns its key (d_N), and its tables for cite's `query`.

Pass the output exactly, with the command or URL as `origin`. An empty result is evidence too. `provenance` is:
- live: read from a real system moments ago (goes stale after a few minutes)
- reference: maintained docs, code, a schema, --help
- recorded: read earlier in this task, or said by the user
- memory: recalled and not checked again (too weak to write from)
- agent: a sub-agent's report, with its tags (key a_N). Claims that cite it are checked against the sources that its \
tags name, never against its own words"""

CITE = """\
Check a claim against the sources and get it back with its tag, or prove a claim that verify_write left `unverified`. \
A proof is kept, and verify_write uses it for the claim with the same words.

- `quote`: the exact words of the source that show the claim; one excerpt to a line.
- `query`: one SQLite SELECT, for a count, sum, rate, ranking or absence, such as \
SELECT count(*) FROM d_1 WHERE status = 'Pending'. Filter on what the claim says and nothing else. For "all", select \
the rows that would break the rule. A column with units has a twin, NAME_num, in bytes or seconds. Any source can be \
searched by line.

For many claims at once use `claims`, with `quotes` and `queries` in the same order."""

VERIFY_WRITE = """\
Check a draft before you write it. Each claim is compared with the task's registered sources.

- allow: write `clean_text` (the draft without tags) exactly as it is.
- block: a claim is unsupported, contradicted or rests on too weak a source. Do not write.
- unverified: a check could not be made or was unsure. This is not a pass. Do not write.

Each refused claim has a `reason` and a `fix`. Apply the fixes and call again. Surfaces: scratch (your own notes); \
chat, ticket, pull_request, commit (shared); incident_record, runbook, change (records: no guesses, and a step needs a \
reference or a run)."""

GROUNDED_WRITE = """\
Write to `{surface}` about the following, using only what you can show.

{topic}

1. Read what you need from the real systems and documents. Pass each output, unchanged, to register_source with its \
origin. Register what I told you as `recorded`.
2. Draft. Say when each older reading was taken, and label any guess.
3. Call verify_write with the draft and the surface `{surface}`.
4. If it is not allowed, follow each claim's fix, with cite for the proofs, and verify again.
5. On `allow`, write the clean text unchanged. If you cannot get there, tell me what you could not verify."""
