"""Secrets whose place marks them: in a URL, a header, a key's block, a statement of SQL or a command line."""

import re
from collections.abc import Iterator

from writegate_tools.secrets.values import Span

_ARGUMENT = r"""(?:\\?"([^"\n]{1,200}?)\\?"|'([^'\n]{1,200}+)'|(?![-<>|])((?:[^\s"'`\\]|\\[^n"]){1,200}+))"""
_OPTIONS = r"(?: [^\n|;&]{0,300}?)?"
_PASSWORD_OPTIONS = {
    " -p[ =]?": (
        *(f"{program} login" for program in ("docker", "podman", "nerdctl", "buildah", "skopeo", "registry", "oras")),
        *(f"{program} login" for program in ("az", "oc", "cf")),
        *("mongo", "mongosh", "mongodump", "mongorestore", "twine upload"),
    ),
    r" -p(?!\d+\b)": ("mysql", "mysqldump", "mysqladmin", "mariadb", "mariadb-dump", "7z"),
    " -P ?": ("sqlcmd", "bcp", "mosquitto_pub", "mosquitto_sub", "ipmitool", "zip"),
    " -a ": ("redis-cli", "valkey-cli"),
    " -w ": ("ldapsearch", "ldapmodify", "ldapadd", "ldapwhoami"),
    r" -pass(?:in|out|word)? pass:": ("openssl",),
    r" (?:-u ?|--user[ =]|--proxy-user )[^\s:\"']{0,200}+:": ("curl",),
    r" -U [^\s%]{1,200}+%": ("smbclient",),
    r" -\w*b\w* (?:\S+ ){1,2}(?=\S+(?:\n|$))": ("htpasswd",),
    r" (?:add_user|change_password) \S+ ": ("rabbitmqctl",),
    r" (?:set|create) [A-Z_]+ (?:--body|-b)[ =]": ("gh secret",),
    r" --(?:secret-string|value)[ =]": ("secretsmanager", "keyvault secret", "ssm put-parameter"),
}
_COMMANDS = [
    (programs, re.compile(rf"(?:{'|'.join(programs)}){_OPTIONS}{option}{_ARGUMENT}"))
    for option, programs in _PASSWORD_OPTIONS.items()
]
# Each is tried on the text in lower case, and only if that has the word beside it.
_PLACES = [
    (word, re.compile(pattern))
    for word, pattern in (
        ("://", r"://[^\s:/@\"']{0,200}+:(?!\d+[?#/])([^\s\"]{1,200}?)@(?=[\w\[][^\s@/\"]{0,200}+(?!@))"),
        ("://", r"https?://(?=[a-z_-]{0,200}+\d)([\w-]{20,200}+)(?::[\w-]{0,20}+)?@"),
        ("@tcp(", r":(?<=\w:)([^\s\"]{1,100}?)@tcp\("),
        ("jdbc:oracle", r"jdbc:oracle:\w+:\w+/([^\s@]{1,100}+)@"),
        ("sig", r"(?:[?&]sig|x-amz-signature|x-goog-signature)=([\w%+/=-]{20,}+)"),
        ("cookie", r"cookie\\?[\"']?: ?\\?[\"']?[\w.-]{1,100}+=([\w%+/=.-]{16,}+)"),
        ("authorization", r"authorization\\?[\"']?[:=] ?\\?[\"']?(?:bearer|basic|token|apikey) ([\w.~+/-]{12,}+=*)"),
        ("curl ", r"curl [^\n|;]{0,300}?(?:-u|--user) [\"'][^\s:]{1,200}+:([^\n\"']{1,200}+)"),
        ("vault login", r"vault login (?!-)([\w.-]{12,}+)(?!=)"),
        ("sshpass", rf"sshpass -p ?{_ARGUMENT}"),
        ("identified ", r"identified (?:with \w+ )?by '([^'\n]{1,200}+)'"),
        ("password '", r"(?:user|role) \S{1,100}+ (?:\w+ ){0,6}password '([^'\n]{1,200}+)'"),
        ("machine ", r"machine \S{1,200}+\s++(?:login \S{1,200}+\s++)?password (\S{1,200}+)"),
        ("-stdin", rf"(?:echo|printf) (?:-n |'%s' )?{_ARGUMENT} ?\| ?[^\n|]{{0,200}}--password-stdin"),
        ("sudo -s", rf"echo {_ARGUMENT} ?\| ?sudo -s"),
        ("chpasswd", r"echo [\"']?\w+:([^\n\"'|]{1,200}?)[\"']? ?\| ?(?:sudo )?chpasswd"),
        ("--from-literal", rf"--from-literal[= ][\w.-]{{0,60}}(?:key|pass|secret|token)\w{{0,9}}={_ARGUMENT}"),
        (":$", r":(\$(?:[156y]|2[aby]|apr1|argon2id?)\$[\w$./=,+]{20,}+)"),
        # Kingfisher needs the closing line, which `head` cuts off.
        ("private key", r"private key-----(?:\s|\\[nr])++([a-z0-9+/=]{40,}+(?:(?:\s|\\[nr])++[a-z0-9+/=]{40,}+)*+)"),
    )
]


def by_place(text: str, lower: str) -> Iterator[Span]:
    for word, pattern in _PLACES:
        if word in lower:
            yield from (found.span(found.lastindex or 0) for found in pattern.finditer(lower))
    # A command may go on over several lines.
    joined = text.replace("\\\n", "  ")
    for programs, pattern in _COMMANDS:
        if any(f"{program} " in joined for program in programs):
            yield from (found.span(found.lastindex or 0) for found in pattern.finditer(joined))
