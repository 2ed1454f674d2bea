"""A secret is known by where it stands, whatever its characters. settings.jsonl is model-written."""

import base64
import json
import random
import string
from pathlib import Path

import pytest

from writegate_tools.secrets import Masks

SETTINGS = [json.loads(line) for line in (Path(__file__).parent / "settings.jsonl").read_text("utf-8").splitlines()]


def made_up(shape, seed=0):
    chance, plain = random.Random(seed), string.ascii_letters + string.digits

    def noise(length, alphabet=plain):
        return "".join(chance.choices(alphabet, k=length))

    return {
        "letters and digits": noise(16),
        "hex": noise(32, "0123456789abcdef"),
        "base64": base64.b64encode(noise(22).encode()).decode(),
        "punctuated": noise(2) + noise(18, plain + 2 * "!@#$%^&*()-_=+[]{}<>,;?") + noise(1),
        "words": " -"[seed % 2].join(chance.sample(["plum", "harbor", "violet", "anchor", "maple", "otter"], 4)),
    }[shape]


def masks_of(output, command="", earlier=()):
    return Masks(lambda: b"key", [output, command], earlier, {output: command})


@pytest.mark.parametrize("setting", SETTINGS, ids=lambda setting: setting["command"][:30])
def test_no_part_of_a_secret_is_left_where_it_stood_or_where_it_is_repeated(setting):
    for seed in range(6):
        secret = made_up(setting["shape"], seed)
        command, output = (setting[part].replace("{secret}", secret) for part in ("command", "output"))
        masks, draft = masks_of(output, command), f"I used `{secret}` there, and then {secret}."
        kept = masks(command) + masks(output) + masks_of(draft, earlier=masks.new_traces)(draft)
        assert not [at for at in range(len(secret) - 5) if secret[at : at + 6] in kept], kept
        assert masks_of(masks(output), masks(command))(masks(output)) == masks(output)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cat .env", "PORT=8080\nGIT_SHA=" + made_up("hex") + "\nDB_HOST=db7.internal\nPOSTGRES_PASSWORD=postgres\n"),
        ("cat .env", "MAX_TOKENS=4096\nTOKEN_TTL=3600\nPASSWORD_FILE=/run/secrets/db\nAPI_KEY=\nDEBUG=true\n"),
        ("cat .env.example", "API_KEY=your-api-key\nDB_PASSWORD=<password>\nJWT_SECRET=${JWT_SECRET}\n"),
        ("cat auth.py", "password = request.form['password']\ntoken = make_token(user)\nTOKEN_KEY = 'token'\n"),
        ("git diff", "+  password: string;\n+  wrappedKey: Uint8Array,\n+  password: hashedPassword,\n"),
        ("cat ci.yml", "env:\n  NPM_TOKEN: ${{ secrets.NPM_TOKEN }}\npermissions:\n  id-token: write\n"),
        ("go test ./...", "--- PASS: TestLogin (0.01s)\nPASS: 12\nPASS src/a1.test.ts\nAll tests pass (1290/1290)\n"),
        ("npm test", "# pass 1290\nPASS  auth.spec.ts\nPASS=12 FAIL=0\nPASS: login works\n"),
        ("kubectl get secrets", "NAME   TYPE     DATA   AGE\napp    Opaque   2      14d\n"),
        ("kubectl get cm app -o yaml", "data:\n  workers: '12'\nkind: ConfigMap\n"),
        ("kubectl describe secret app", "Data\n====\npassword:  16 bytes\n"),
        ("gh auth token", "no oauth token found for github.com\n"),
        ('curl -H "Authorization: Bearer $(gh auth token)" localhost/version', "v2.14.1-rc3\n"),
        ("ls /run/secrets/", "db_password\n"),
        ("grep -rn token", "src/a.py\n"),
        ("cat app.py | grep password | head", "data = read(password)\n"),
        ("grep -rn 'vault kv get' .", "deploy2.sh\n"),
        ("printenv PORT", "8080\n"),
        ("docker run -p 8080:80 web && mkdir -p out2/logs && mysql -p shop", "ok"),
        ("journalctl", 'password authentication failed for user "app"\nFailed password for root from 10.0.0.7\n'),
        ("jira show", '{"key": "OPS-1234", "issueKey": "OPS-12", "summary": "Reset password: step two fails"}'),
    ],
)
def test_an_ordinary_value_stays_readable(command, output):
    masks = masks_of(output, command)
    assert (masks(command), masks(output)) == (command, output)


def test_names_and_ordinary_values_stay_beside_a_secret():
    output = f"data:\n  signing: {made_up('base64')}\nkind: Secret\nmetadata:\n  name: app\n  resourceVersion: '8812'\n"
    masked = masks_of(output, "kubectl get secret app -o yaml")(output)
    assert masked.startswith("data:\n  signing: MASKED_")
    assert masked.endswith(output[output.index("\nkind") :])


def test_a_password_that_was_read_in_base64_is_known_once_decoded():
    encoded = made_up("base64")
    masks, draft = masks_of(f"kind: Secret\ndata:\n  db: {encoded}\n"), f"It is {base64.b64decode(encoded).decode()}."
    assert masks_of(draft, earlier=masks.new_traces).already_read(draft)
