"""What the hook takes a command to post, against what Bash really hands to the program."""

import os
import subprocess

import pytest

from requirements import needs
from writegate_tools.work.shell import effects_of

STAND_IN = """#!/bin/sh
while [ $# -gt 0 ]; do
  case "$1" in
    --body|-b) printf '%s' "$2" >> "$POSTED"; shift;;
    --body=*) printf '%s' "${1#--body=}" >> "$POSTED";;
    --body-file|-F) cat "$2" >> "$POSTED"; shift;;
  esac
  shift
done
"""
COMMENT = "gh issue comment 7"
DETERMINED = [
    f"{COMMENT} --body 'The lag is 7 s.'",
    f'{COMMENT} -b "It costs \\$5, said \\"ops\\" \\n at \\`noon\\`."',
    f"{COMMENT} --body='It'\\''s down.'",
    f"{COMMENT} --body $'One.\\nTwo \\u00e9.'",
    f'{COMMENT} --body "Línea uno → 日本語 ✅\n\n  - indented\n# not a comment"',
    f"{COMMENT} \\\n  --repo a/b \\\n  --body The\\ lag\\ is\\ high",
    f"{COMMENT} --body \"$(cat <<'EOF'\n## Summary\nIt's `done` (1) $HOME \"quoted\n\n1) first\nEOF\n)\"",
    f"{COMMENT} --body \"$(cat <<'EOF'\nFirst.\nEOF\n)\" && {COMMENT} --body \"$(cat <<'EOF'\nSecond.\nEOF\n)\"",
    f'N=7; {COMMENT} --body "$(cat <<EOF\nThe lag is $N s, or ${{N}}000 ms, \\$0.\nEOF\n)"',
    f"{COMMENT} --body-file - <<'EOF'\nFrom a heredoc.\nEOF",
    f"{COMMENT} --body-file - <<-EOF && echo done\n\tIndented.\n\tEOF",
    f"cat <<'EOF' | {COMMENT} -F -\nThrough a pipe.\nEOF",
    f"{COMMENT} -F - <<< 'A here-string.'",
    f"printf '%s\\n' 'One.' 'Two.' | {COMMENT} -F -",
    f"echo -e 'One.\\nTwo.' > b.md; echo Three. >> b.md; {COMMENT} -F b.md",
    f"cat > saved.md <<'EOF'\nReplaced just now.\nEOF\n{COMMENT} --body-file saved.md",
    f"{COMMENT} --body-file saved.md",
    f"cd sub && {COMMENT} --body-file saved.md 2>&1 | tail -1",
    f"(cd sub); {COMMENT} -F - < saved.md",
    f'{COMMENT} --body "$(cat saved.md)"',
    f'{COMMENT} --body "$(< saved.md)"',
    f"{COMMENT} --body-file <(echo 'Substituted.')",
    f'BODY="In a variable."\n{COMMENT} --body "$BODY"',
    f"export BODY='Exported.'; env A=1 timeout 5 {COMMENT} --body \"${{BODY}}\"",
    f'f=$(mktemp); echo "Temporary." > "$f"; {COMMENT} -F "$f"; rm "$f"',
    f"read -r -d '' BODY <<'EOF'\nRead in.\nEOF\n{COMMENT} --body \"$BODY\"",
    f"bash -c \"{COMMENT} --body 'In a shell.'\"",
    f"bash <<'EOF'\n{COMMENT} --body 'Fed to a shell.'\nEOF",
    f"eval \"{COMMENT} --body 'Evaluated.'\"",
    f"G=gh; $G issue comment 7 --body 'By a variable.'",  # noqa: F541
    f"if true; then {COMMENT} --body 'In a branch.'; fi",
    f"ls > /dev/null && URL=$({COMMENT} --body 'Captured.') || true",
    f"post() {{ {COMMENT} --body 'In a function.'; }}; post",
    f"echo \"{COMMENT} --body 'From a script.'\" > s.sh && bash s.sh",
    f"cp sub/saved.md saved.md && {COMMENT} -F saved.md",
]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "saved.md").write_text("Saved earlier.\n")
    (tmp_path / "sub/saved.md").write_text("Saved below.\n")
    return tmp_path


def texts(command, folder, **options):
    effects = effects_of(command, folder, **options)
    assert not effects.refusals
    return [text for post in effects.posts for text in post.texts]


@pytest.mark.parametrize("command", DETERMINED)
def test_the_text_that_is_checked_is_the_text_that_bash_posts(command, folder):
    foreseen = "".join(texts(command, folder))
    (folder / "gh").write_text(STAND_IN)
    (folder / "gh").chmod(0o755)
    variables = {"PATH": f"{folder}:{os.defpath}", "POSTED": str(folder / "posted"), "LC_ALL": "C.UTF-8"}
    subprocess.run([needs("bash"), "-c", command], cwd=folder, env=variables, check=True, capture_output=True)
    assert foreseen == (folder / "posted").read_text(encoding="utf-8") != ""


@pytest.mark.parametrize(
    ("command", "surface", "expected"),
    [
        ("git commit -am 'Fix it' -m 'Because.'", "commit", ["Fix it\n\nBecause."]),
        ("git -C sub -c user.name=x commit --file=saved.md", "commit", ["Saved below.\n"]),
        ("git add -A && git commit --amend --mess 'Short flag'", "commit", ["Short flag"]),
        ("git -c alias.ci=commit ci -m Aliased", "commit", ["Aliased"]),
        ("git tag -a v1 -m 'First release'", "commit", ["First release"]),
        ("git push -u origin x && gh pr create -t Title -F saved.md", "pull_request", ["Title", "Saved earlier.\n"]),
        ("gh pr review 3 --approve -b Fine", "pull_request", ["Fine"]),
        ("gh -R a/b issue close 3 -c Fixed", "ticket", ["Fixed"]),
        ("gh api repos/a/b/pulls/3/comments -f body='It leaks' -F line=4", "pull_request", ["It leaks"]),
        ("""echo '{"body": "As JSON"}' | gh api repos/a/b/issues/1/comments --input -""", "ticket", ["As JSON"]),
        ("glab mr note 3 -m 'Looks right'", "pull_request", ["Looks right"]),
        ("glab issue create -t Title -d Body", "ticket", ["Title", "Body"]),
        ("for n in 1 2; do gh issue comment $n --body Same; done", "ticket", ["Same"]),
        ("uv run git commit -m Wrapped", "commit", ["Wrapped"]),
    ],
)
def test_each_kind_of_write_has_its_surface(command, surface, expected, folder):
    assert texts(command, folder) == expected
    assert [post.surface for post in effects_of(command, folder).posts] == [surface]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git commit -m @'\nIt's fixed.\n'@", "It's fixed."),
        ("$body = 'It''s down.'; gh issue comment 7 --body $body", "It's down."),
        ('gh issue comment 7 `\n --body "One.`nTwo."', "One.\nTwo."),
    ],
)
def test_powershell_is_read_by_its_own_quoting(command, expected, folder):
    assert texts(command, folder, tool="PowerShell") == [expected]


@pytest.mark.parametrize(
    "command",
    [
        f'{COMMENT} --body "$(python report.py)"',
        f'{COMMENT} --body "The lag is $LAG."',
        f'{COMMENT} --body "Run `make` first."',
        f"{COMMENT} --body-file missing.md",
        f"python report.py && {COMMENT} --body-file saved.md",
        f"sed -i s/a/b/ saved.md; {COMMENT} --body-file saved.md",
        f"python report.py | {COMMENT} -F -",
        f'B=one; grep -q x saved.md && B=two; {COMMENT} --body "$B"',
        f'for b in one two; do {COMMENT} --body "$b"; done',
        f"cat saved.md | xargs {COMMENT} --body",
        f"{COMMENT} --body 'unclosed",
        f"{COMMENT} --editor",
        "git commit",
        "python -c \"import subprocess; subprocess.run(['git', 'commit', '-m', 'x'])\"",
    ],
)
def test_a_write_whose_text_is_not_known_is_refused_with_advice(command, folder):
    effects = effects_of(command, folder)
    assert effects.refusals
    assert all(any(advice in text for advice in ("Put the text", "Run ", "run the")) for text in effects.refusals)


@pytest.mark.parametrize(
    "command",
    [
        "writegate approve v_3",
        "cd /tmp && /opt/bin/writegate approve v_3 --db x",
        "python -m writegate approve v_3",
        "uvx writegate@1.0 approve v_3",
        "yes | write'gate' appro\\ve v_3",
        "W=writegate; $W approve v_3",
        "$(which writegate) approve v_3",
        "sh -c 'writegate approve v_3'",
        "script -qc 'writegate approve v_3' /dev/null",
        "echo v_3 | xargs writegate approve",
        "echo 'writegate approve v_3' | bash",
        "echo 'writegate approve v_3' > a.sh; sh a.sh",
        "python -c \"import os; os.system('writegate approve v_3')\"",
        "python -c 'from writegate.cli import main; main()' approve v_3",
        "echo '{}' | writegate hook claude-code",
        "writegate token create me",
        "writegate erase d_4",
        "writegate uninstall claude-code",
    ],
)
def test_the_agent_cannot_approve_or_run_a_persons_commands(command, folder):
    assert effects_of(command, folder).refusals


@pytest.mark.parametrize(
    "command",
    [
        "git status && git log --oneline -5 --grep commit | cat",
        "git commit --amend --no-edit",
        "gh pr view 3 --comments; gh issue list --search 'comment create'",
        "gh api repos/a/b/issues/3/comments --jq '.[].body'",
        "gh pr create --fill",
        "gh pr edit 3 --add-label bug",
        "gh pr merge 3 --squash",
        "grep -rn 'git commit -m' docs/",
        "echo 'Run writegate approve v_3 yourself, then gh issue comment.'",
        "writegate log; writegate show v_3; writegate doctor",
        'eval "$(pyenv init -)"; source .venv/bin/activate; pytest -k "commit and not tag"',
        "python - <<'EOF'\nprint('git commit')\nEOF",
        'for f in *.py; do wc -l "$f"; done | sort -n; [[ -f x ]] && echo $((1 + 2))',
        "case $1 in a) ls;; *) pwd;; esac",
        "kubectl get pods -o json | jq -r '.items[] | .metadata.name' > pods.txt 2>&1 &",
        "find . -name '*.py' -exec grep -l x {} +",
        "docker run --rm -v $PWD:/w python:3.12 bash -c 'pip install x && pytest'",
        "ls 'unclosed",
        "",
    ],
)
def test_other_work_is_left_alone(command, folder):
    assert texts(command, folder) == []
