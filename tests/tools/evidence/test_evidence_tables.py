"""Tables as real tools print them."""

import pytest

from writegate_tools.evidence import read_document

KUBECTL = """\
NAME                   READY   STATUS             RESTARTS      AGE   IP          NOMINATED NODE   READINESS GATES
api-6d4cf56db6-8xkq2   1/1     Running            0             12d   10.1.0.7    <none>           <none>
job-28471920-x7v9p     0/1     CrashLoopBackOff   7 (2m ago)    19m   10.1.2.31   <none>           <none>
"""
DOCKER = """\
CONTAINER ID   IMAGE         COMMAND                  CREATED       STATUS                     PORTS      NAMES
3f2a9c1d7e55   postgres:16   "docker-entrypoint.s…"   3 weeks ago   Up 2 hours (healthy)       5432/tcp   db
91bc04e2aa10   shop/mailer   "node index.js"          2 days ago    Exited (137) 5 hours ago              mailer
"""
DF = """\
Filesystem      Size  Used Avail Use% Mounted on
/dev/nvme0n1p2  468G  401G   44G  91% /
tmpfs           7.8G     0  7.8G   0% /dev/shm
/dev/sdb1       1.8T  1.1T  650G  63% /mnt/old photos
"""
DF_BLOCKS = """\
Filesystem     1K-blocks      Used Available Use% Mounted on
overlay        490617784 420478976  45143352  91% /
tmpfs              65536         0     65536   0% /dev
"""
PS_AUX = """\
USER         PID %CPU %MEM    VSZ   RSS TTY      STAT START   TIME COMMAND
root           1  0.0  0.0 167744 11520 ?        Ss   Mar02   0:41 /sbin/init splash
postgres    1204  1.2  3.1 320512 98304 ?        Ss   Mar02  12:07 postgres: checkpointer
app        88213  187 41.5 12845120 6815744 ?    Sl   09:14 412:55 java -Xmx8g -jar shop.jar
app        90001  0.0  0.0  10072  3328 pts/0    R+   11:02   0:00 ps aux
"""
PS_EF = """\
UID          PID    PPID  C STIME TTY          TIME CMD
root           1       0  0 Mar02 ?        00:00:41 /sbin/init splash
www-data  123456       1 12 09:14 pts/0    01:02:03 nginx: worker process
"""
PS = """\
    PID TTY          TIME CMD
   4312 pts/0    00:00:00 bash
1290001 pts/0    00:00:00 ps
"""
PSQL = """\
           List of relations
 Schema |  Name   | Type  | Description
--------+---------+-------+-------------
 public | orders  | table | one a sale
 public | refunds | table |
(2 rows)
"""
MYSQL = """\
+-------+--------------+------+-----+---------+
| Field | Type         | Null | Key | Default |
+-------+--------------+------+-----+---------+
| id    | int          | NO   | PRI | NULL    |
| email | varchar(255) | YES  |     | NULL    |
+-------+--------------+------+-----+---------+
2 rows in set (0.01 sec)
"""
DESCRIBE = """\
Name:         api-1
Namespace:    shop
Events:
  Type     Reason   Age   Message
  ----     ------   ----  -------
  Normal   Pulled   9m    Image already present
  Warning  BackOff  2m    Back-off restarting failed container
"""
PS_AUX_COLUMNS = "USER|PID|%CPU|%MEM|VSZ|RSS|TTY|STAT|START|TIME|COMMAND"
OUTPUTS = {
    "kubectl": (
        KUBECTL,
        "NAME|READY|STATUS|RESTARTS|AGE|IP|NOMINATED NODE|READINESS GATES",
        2,
        "job-28471920-x7v9p|0/1|CrashLoopBackOff|7 (2m ago)|19m|10.1.2.31|<none>|<none>",
    ),
    "describe": (DESCRIBE, "Type|Reason|Age|Message", 2, "Warning|BackOff|2m|Back-off restarting failed container"),
    "docker": (
        DOCKER,
        "CONTAINER ID|IMAGE|COMMAND|CREATED|STATUS|PORTS|NAMES",
        2,
        '91bc04e2aa10|shop/mailer|"node index.js"|2 days ago|Exited (137) 5 hours ago||mailer',
    ),
    "df -h": (DF, "Filesystem|Size|Used|Avail|Use%|Mounted on", 3, "/dev/sdb1|1.8T|1.1T|650G|63%|/mnt/old photos"),
    "df": (
        DF_BLOCKS,
        "Filesystem|1K-blocks|Used|Available|Use%|Mounted on",
        2,
        "overlay|490617784|420478976|45143352|91%|/",
    ),
    "ps aux": (PS_AUX, PS_AUX_COLUMNS, 4, "root|1|0.0|0.0|167744|11520|?|Ss|Mar02|0:41|/sbin/init splash"),
    "ps aux, overflowing": (
        PS_AUX,
        PS_AUX_COLUMNS,
        4,
        "app|88213|187|41.5|12845120|6815744|?|Sl|09:14|412:55|java -Xmx8g -jar shop.jar",
    ),
    "ps -ef": (
        PS_EF,
        "UID|PID|PPID|C|STIME|TTY|TIME|CMD",
        2,
        "www-data|123456|1|12|09:14|pts/0|01:02:03|nginx: worker process",
    ),
    "ps": (PS, "PID|TTY|TIME|CMD", 2, "1290001|pts/0|00:00:00|ps"),
    "psql": (PSQL, "Schema|Name|Type|Description", 2, "public|refunds|table|"),
    "psql count": (" count \n-------\n  1204\n(1 row)\n", "count", 1, "1204"),
    "mysql": (MYSQL, "Field|Type|Null|Key|Default", 2, "email|varchar(255)|YES||NULL"),
    "mysql count": ("+----------+\n| count(*) |\n+----------+\n|     1204 |\n+----------+\n", "count(*)", 1, "1204"),
}


@pytest.mark.parametrize("tool", OUTPUTS)
def test_a_tool_s_table_has_its_rows_and_columns(tool):
    text, columns, count, row = OUTPUTS[tool]
    records = read_document(text, "").tables[0].records
    assert "|".join(field.name for field in records[0].fields) == columns
    assert len(records) == count
    assert row in ["|".join(field.value for field in record.fields) for record in records]


def test_registering_names_the_table_for_queries(gate):
    table = gate.register(DF, origin="df -h").tables[0]
    assert (table.name, table.rows) == ("d_1", 3)
    assert table.columns[:6] == ["filesystem", "size", "used", "avail", "use_pct", "mounted_on"]


@pytest.mark.parametrize(
    "text",
    [
        "build\tpass\t1m12s\thttps://ci.example.com/1\nlint\tfail\t48s\thttps://ci.example.com/2\n",
        "M\tapi.py\nM\tcli.py\nA\tnew.py\nM\tweb.py\n",
    ],
)
def test_the_first_row_of_a_table_without_a_header_is_a_row(text):
    rows = [[field.value for field in record.fields] for record in read_document(text, "").records]
    assert rows == [line.split("\t") for line in text.splitlines()]
