BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'writegate','001_first_tables','2026-12-26 07:41:00.709455+00:00');
CREATE TABLE chain (
        position INTEGER PRIMARY KEY, kind TEXT NOT NULL, subject INTEGER NOT NULL, digest TEXT NOT NULL,
        hash TEXT NOT NULL);
INSERT INTO "chain" VALUES(1,'decision',1,'d91eca255e3597b0fc24cbcfa66dffb262e04f15c631cf4aeb0211f286c04248','1913adf7e11642a89655e690c8b6a73ae05ed302cb1ffcf6a9fe101daccea24b');
INSERT INTO "chain" VALUES(2,'decision',2,'29a828e17dd94d91203f828285a65f1bdc120c7de7f18805c24d7bca057d9fd8','ada591b262094d11eadce7942c5f05e02d2d5ac2a4f9197f9029e25c03ed2d9e');
INSERT INTO "chain" VALUES(3,'override',2,'96f3ef2518dd3b955dfef7f0159b0536af4c1928a14055120fb28b1bfc7a8992','4c4fd74e1c3baf78cfb473cadf917d0a66661ac8b4dac0ca9057d5d7d6075b83');
INSERT INTO "chain" VALUES(4,'decision',3,'01a616ef68fc3399006ecafb1dc8054ae970213b0d802c7519fba4a72367c498','74cc6bf8ebc4780ff865420fe4836d9268e04e3bcb0314ee16a3c39fafb6ffb4');
INSERT INTO "chain" VALUES(5,'use',2,'ed4a143849823ed863db67fa45383526866c0ada84274000ee1c54869657329e','d94576adaca25285c08d45dde6d5747eefbe0d0edb47c2aa569a6a1a53536b54');
CREATE TABLE decisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, made_at TEXT NOT NULL,
        surface TEXT NOT NULL, decision TEXT NOT NULL, score INTEGER NOT NULL, text TEXT NOT NULL,
        digest TEXT NOT NULL, reviewer TEXT NOT NULL, policy TEXT NOT NULL, findings TEXT NOT NULL,
        result TEXT NOT NULL);
INSERT INTO "decisions" VALUES(1,1,'2026-03-02T12:00:00+00:00','ticket','allow',76,'mailer-2 is Pending [REF|a_2].','833f0aa8d3b4f60fba1735e923ad77de5f851657575f517ab5b9fe3627a1042b','command:false','{"format":1,"name":"default","declared_at_best":"live","declared_when_guarded":"recorded","references":[],"freshness":{"seconds":300,"by_origin":{}},"surfaces":{"scratch":"scratch","chat":"shared","ticket":"shared","pull_request":"shared","commit":"shared","incident_record":"record","runbook":"record","change":"record"},"score":{"start":70,"credit_cap":30,"live":6,"reference":5,"recorded":2,"weak":-60,"unsupported":-70,"contradicted":-70},"stakes":{"scratch":{"threshold":45,"guesses":true,"guess_headings":[],"guess_points":0,"recommendations":"free","reviewer":null,"bars":{"state":["live","reference","recorded"],"count":["live","reference","recorded"],"count_now":["live","reference","recorded"],"timeline":["live","reference","recorded"],"identifier":["live","reference","recorded"],"action":["live","reference","recorded"],"fact":["live","reference","recorded"],"definition":["live","reference","recorded"],"root_cause":["live","reference","recorded"],"recommendation":["live","reference","recorded"]}},"shared":{"threshold":55,"guesses":true,"guess_headings":[],"guess_points":-5,"recommendations":"names","reviewer":null,"bars":{"state":["live"],"count":["live","reference","recorded"],"count_now":["live"],"timeline":["live","reference","recorded"],"identifier":["live","reference","recorded"],"action":["live","reference","recorded"],"fact":["live","reference","recorded"],"definition":["reference"],"root_cause":["live","reference","recorded"],"recommendation":["live","reference","recorded"]}},"record":{"threshold":70,"guesses":false,"guess_headings":[],"guess_points":-5,"recommendations":"supported","reviewer":null,"bars":{"state":["live"],"count":["live","reference","recorded"],"count_now":["live"],"timeline":["live","reference","recorded"],"identifier":["live","reference","recorded"],"action":["live","reference","recorded"],"fact":["live","reference","recorded"],"definition":["reference"],"root_cause":["live","reference"],"recommendation":["reference"]}}},"guard":{"on_unverified":"refuse","on_block":"refuse"}}','[{"statement":"mailer-2 is Pending","kind":"state","outcome":"supported","classes":["live"],"about_now":true,"guess":false,"headings":[]}]','{"decision":"allow","surface":"ticket","score":76,"threshold":55,"score_lines":[{"label":"start","points":70},{"label":"claim 1: supported (live)","points":6}],"claims":[{"text":"mailer-2 is Pending","start":0,"end":19,"kind":"state","provenance":"live","sources":["d_1"],"verdict":"supported","blocking":false,"delta":6,"reason":"d_1 has `NAME: mailer-2, STATUS: Pending, RESTARTS: 4`","fix":"","evidence":[{"key":"d_1","quote":"mailer-2  Pending   4","start":51,"end":72,"provenance":"live","acquired":"declared","via":["a_2"]}],"decided_by":"gate","offer":null}],"not_claims":[{"start":19,"end":30,"reason":"markup or connective"}],"tiers":[{"name":"gate","status":"ran","claims":1,"detail":"code only"},{"name":"reviewer","status":"not_needed","claims":0,"detail":"command:false"}],"clean_text":"mailer-2 is Pending.","receipt":{"digest":"833f0aa8d3b4f60fba1735e923ad77de5f851657575f517ab5b9fe3627a1042b","surface":"ticket","expires_at":"2026-03-02T12:05:00Z"}}');
INSERT INTO "decisions" VALUES(2,3,'2026-03-02T12:00:00+00:00','ticket','unverified',70,'The auditor signed the quarterly report.','d8890ff20db1656a992b353fe0316fc02d85814e45230c0dd05dac158f6af875','command:false: the reviewer failed: `false` exited with status 1','{"format":1,"name":"default","declared_at_best":"recorded","declared_when_guarded":"recorded","references":[],"freshness":{"seconds":300,"by_origin":{}},"surfaces":{"scratch":"scratch","chat":"shared","ticket":"shared","pull_request":"shared","commit":"shared","incident_record":"record","runbook":"record","change":"record"},"score":{"start":70,"credit_cap":30,"live":6,"reference":5,"recorded":2,"weak":-60,"unsupported":-70,"contradicted":-70},"stakes":{"scratch":{"threshold":45,"guesses":true,"guess_headings":[],"guess_points":0,"recommendations":"free","reviewer":null,"bars":{"state":["live","reference","recorded"],"count":["live","reference","recorded"],"count_now":["live","reference","recorded"],"timeline":["live","reference","recorded"],"identifier":["live","reference","recorded"],"action":["live","reference","recorded"],"fact":["live","reference","recorded"],"definition":["live","reference","recorded"],"root_cause":["live","reference","recorded"],"recommendation":["live","reference","recorded"]}},"shared":{"threshold":55,"guesses":true,"guess_headings":[],"guess_points":-5,"recommendations":"names","reviewer":null,"bars":{"state":["live"],"count":["live","reference","recorded"],"count_now":["live"],"timeline":["live","reference","recorded"],"identifier":["live","reference","recorded"],"action":["live","reference","recorded"],"fact":["live","reference","recorded"],"definition":["reference"],"root_cause":["live","reference","recorded"],"recommendation":["live","reference","recorded"]}},"record":{"threshold":70,"guesses":false,"guess_headings":[],"guess_points":-5,"recommendations":"supported","reviewer":null,"bars":{"state":["live"],"count":["live","reference","recorded"],"count_now":["live"],"timeline":["live","reference","recorded"],"identifier":["live","reference","recorded"],"action":["live","reference","recorded"],"fact":["live","reference","recorded"],"definition":["reference"],"root_cause":["live","reference"],"recommendation":["reference"]}}},"guard":{"on_unverified":"refuse","on_block":"refuse"}}','[{"statement":"The auditor signed the quarterly report.","kind":"fact","outcome":"failed","classes":[],"about_now":false,"guess":false,"headings":[]}]','{"decision":"unverified","surface":"ticket","score":70,"threshold":55,"score_lines":[{"label":"start","points":70}],"claims":[{"text":"The auditor signed the quarterly report.","start":0,"end":40,"kind":"fact","provenance":"knowledge","sources":[],"verdict":"unverified","blocking":true,"delta":0,"reason":"the reviewer failed: `false` exited with status 1","fix":"do not write yet: call again, since finished work is kept; if it fails again, tell the user to run `writegate doctor`","evidence":[],"decided_by":"reviewer","offer":null}],"not_claims":[],"tiers":[{"name":"gate","status":"ran","claims":0,"detail":"code only"},{"name":"reviewer","status":"failed","claims":0,"detail":"command:false: the reviewer failed: `false` exited with status 1"}],"clean_text":"The auditor signed the quarterly report.","receipt":null}');
INSERT INTO "decisions" VALUES(3,3,'2026-03-02T12:00:00+00:00','ticket','unverified',70,'The auditor signed the quarterly report.','d8890ff20db1656a992b353fe0316fc02d85814e45230c0dd05dac158f6af875','command:false: the reviewer failed: `false` exited with status 1','{"format":1,"name":"default","declared_at_best":"recorded","declared_when_guarded":"recorded","references":[],"freshness":{"seconds":300,"by_origin":{}},"surfaces":{"scratch":"scratch","chat":"shared","ticket":"shared","pull_request":"shared","commit":"shared","incident_record":"record","runbook":"record","change":"record"},"score":{"start":70,"credit_cap":30,"live":6,"reference":5,"recorded":2,"weak":-60,"unsupported":-70,"contradicted":-70},"stakes":{"scratch":{"threshold":45,"guesses":true,"guess_headings":[],"guess_points":0,"recommendations":"free","reviewer":null,"bars":{"state":["live","reference","recorded"],"count":["live","reference","recorded"],"count_now":["live","reference","recorded"],"timeline":["live","reference","recorded"],"identifier":["live","reference","recorded"],"action":["live","reference","recorded"],"fact":["live","reference","recorded"],"definition":["live","reference","recorded"],"root_cause":["live","reference","recorded"],"recommendation":["live","reference","recorded"]}},"shared":{"threshold":55,"guesses":true,"guess_headings":[],"guess_points":-5,"recommendations":"names","reviewer":null,"bars":{"state":["live"],"count":["live","reference","recorded"],"count_now":["live"],"timeline":["live","reference","recorded"],"identifier":["live","reference","recorded"],"action":["live","reference","recorded"],"fact":["live","reference","recorded"],"definition":["reference"],"root_cause":["live","reference","recorded"],"recommendation":["live","reference","recorded"]}},"record":{"threshold":70,"guesses":false,"guess_headings":[],"guess_points":-5,"recommendations":"supported","reviewer":null,"bars":{"state":["live"],"count":["live","reference","recorded"],"count_now":["live"],"timeline":["live","reference","recorded"],"identifier":["live","reference","recorded"],"action":["live","reference","recorded"],"fact":["live","reference","recorded"],"definition":["reference"],"root_cause":["live","reference"],"recommendation":["reference"]}}},"guard":{"on_unverified":"refuse","on_block":"refuse"}}','[{"statement":"The auditor signed the quarterly report.","kind":"fact","outcome":"failed","classes":[],"about_now":false,"guess":false,"headings":[]}]','{"decision":"unverified","surface":"ticket","score":70,"threshold":55,"score_lines":[{"label":"start","points":70}],"claims":[{"text":"The auditor signed the quarterly report.","start":0,"end":40,"kind":"fact","provenance":"knowledge","sources":[],"verdict":"unverified","blocking":true,"delta":0,"reason":"the reviewer failed: `false` exited with status 1","fix":"do not write yet: call again, since finished work is kept; if it fails again, tell the user to run `writegate doctor`","evidence":[],"decided_by":"reviewer","offer":null}],"not_claims":[],"tiers":[{"name":"gate","status":"ran","claims":0,"detail":"code only"},{"name":"reviewer","status":"failed","claims":0,"detail":"command:false: the reviewer failed: `false` exited with status 1"}],"clean_text":"The auditor signed the quarterly report.","receipt":null}');
CREATE TABLE footnotes (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, digest TEXT NOT NULL,
        route TEXT NOT NULL, tags TEXT NOT NULL);
CREATE TABLE links (
        id INTEGER PRIMARY KEY AUTOINCREMENT, earlier TEXT NOT NULL, later TEXT NOT NULL, relation TEXT NOT NULL);
INSERT INTO "links" VALUES(1,'s_1','s_2','starts with');
INSERT INTO "links" VALUES(2,'s_2','s_3','feeds');
INSERT INTO "links" VALUES(3,'s_3','s_4','produces');
INSERT INTO "links" VALUES(4,'s_4','s_5','calls');
INSERT INTO "links" VALUES(5,'s_5','s_6','delegates to');
INSERT INTO "links" VALUES(6,'s_6','s_7','feeds');
INSERT INTO "links" VALUES(7,'s_7','s_8','produces');
INSERT INTO "links" VALUES(8,'s_8','s_9','calls');
INSERT INTO "links" VALUES(9,'d_1','s_10','returns');
INSERT INTO "links" VALUES(10,'s_9','d_1','returns');
INSERT INTO "links" VALUES(11,'s_10','s_11','feeds');
INSERT INTO "links" VALUES(12,'s_11','s_12','produces');
INSERT INTO "links" VALUES(13,'d_1','s_12','cited in');
INSERT INTO "links" VALUES(14,'s_12','s_13','produces');
INSERT INTO "links" VALUES(15,'d_1','s_13','cited in');
INSERT INTO "links" VALUES(16,'s_13','a_2','kept as');
INSERT INTO "links" VALUES(17,'a_2','s_14','returns');
INSERT INTO "links" VALUES(18,'s_5','a_2','returns');
INSERT INTO "links" VALUES(19,'s_14','s_15','feeds');
INSERT INTO "links" VALUES(20,'s_15','s_16','produces');
INSERT INTO "links" VALUES(21,'s_16','s_17','calls');
INSERT INTO "links" VALUES(22,'s_17','s_18','returns');
INSERT INTO "links" VALUES(23,'v_1','s_18','leads to');
INSERT INTO "links" VALUES(24,'s_17','v_1','checked by');
INSERT INTO "links" VALUES(25,'s_18','s_19','feeds');
INSERT INTO "links" VALUES(26,'s_19','s_20','produces');
INSERT INTO "links" VALUES(27,'s_20','s_21','produces');
CREATE TABLE marks (
        id INTEGER PRIMARY KEY AUTOINCREMENT, decision INTEGER NOT NULL UNIQUE REFERENCES decisions,
        marker TEXT NOT NULL, made_at TEXT NOT NULL, bad TEXT NOT NULL, note TEXT NOT NULL);
INSERT INTO "marks" VALUES(1,2,'on-call','2026-03-02T12:00:00+00:00','','it was signed');
CREATE TABLE masking_keys (id INTEGER PRIMARY KEY AUTOINCREMENT, secret TEXT NOT NULL);
INSERT INTO "masking_keys" VALUES(1,'be85339e972d1a7f36bd3f194b0cc601a02c0450fc0f426c7ee519b9cd2b58d5');
CREATE TABLE open_calls (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, name TEXT NOT NULL,
        held INTEGER NOT NULL, state TEXT NOT NULL);
CREATE TABLE overrides (
        id INTEGER PRIMARY KEY AUTOINCREMENT, decision INTEGER NOT NULL REFERENCES decisions, digest TEXT NOT NULL,
        approver TEXT NOT NULL, made_at TEXT NOT NULL, used_at TEXT);
INSERT INTO "overrides" VALUES(1,2,'d8890ff20db1656a992b353fe0316fc02d85814e45230c0dd05dac158f6af875','on-call','2026-03-02T12:00:00+00:00','2026-03-02T12:00:00+00:00');
CREATE TABLE own_words (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, words TEXT NOT NULL,
        place TEXT NOT NULL, anywhere INTEGER NOT NULL, is_setting INTEGER NOT NULL);
INSERT INTO "own_words" VALUES(1,3,'3c456de6 ce48caad 1ebbd8c3 3c456de6 3904a764 c42f7784','jira',1,0);
CREATE TABLE proofs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, claim TEXT NOT NULL,
        sources TEXT NOT NULL, quote TEXT NOT NULL, query TEXT NOT NULL);
INSERT INTO "proofs" VALUES(1,1,'mailer-2 is pending','["a_2"]','mailer-2  Pending   4','');
CREATE TABLE prunings (
        id INTEGER PRIMARY KEY AUTOINCREMENT, made_at TEXT NOT NULL, older_than TEXT NOT NULL,
        sources INTEGER NOT NULL);
CREATE TABLE reliances (
        id INTEGER PRIMARY KEY AUTOINCREMENT, decision INTEGER NOT NULL REFERENCES decisions,
        source INTEGER NOT NULL REFERENCES sources);
INSERT INTO "reliances" VALUES(1,1,1);
INSERT INTO "reliances" VALUES(2,1,2);
CREATE TABLE retractions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, source INTEGER NOT NULL UNIQUE REFERENCES sources,
        made_at TEXT NOT NULL, reason TEXT NOT NULL);
INSERT INTO "retractions" VALUES(1,5,'2026-03-02T12:00:00+00:00','it was open');
CREATE TABLE reviews (fingerprint TEXT PRIMARY KEY, made_at TEXT NOT NULL, answer TEXT NOT NULL);
CREATE TABLE sources (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER REFERENCES tasks, provenance TEXT NOT NULL,
        origin TEXT NOT NULL, observed_at TEXT NOT NULL, declared INTEGER NOT NULL, is_report INTEGER NOT NULL,
        digest TEXT NOT NULL, pruning INTEGER REFERENCES prunings, content TEXT);
INSERT INTO "sources" VALUES(1,2,'live','kubectl get pods -n prod # Why is mail late?','2026-03-02T12:00:00+00:00',1,0,'7cddbd53f28658bcdd7c232929eca800d0b0afef96bf6f4a3a89085d01b9d020',NULL,'NAME      STATUS    RESTARTS
ledger-1  Running   0
mailer-2  Pending   4
');
INSERT INTO "sources" VALUES(2,2,'memory','child','2026-03-02T12:00:00+00:00',1,1,'ae168267018ac5f5fd478996a1868a7bf85008080b1753f11d52d35db81a1015',NULL,'mailer-2 is Pending [REF|d_1].');
INSERT INTO "sources" VALUES(3,3,'reference','read_file {"path": "app.py"}','2026-03-02T12:00:00+00:00',0,0,'e11d96918c44cd66bca97a4ca39f84f07d108e95f4c5c7e64abfb1c515c78dc4',NULL,'DB_PASSWORD=MASKED_RKLSGFJ
RETRIES = 3');
INSERT INTO "sources" VALUES(4,3,'live','jira__jira_add_comment {"comment": "[…]"}','2026-03-02T12:00:00+00:00',0,0,'2689367b205c16ce32ed4200942b8b8b1e262dfc70d9bc9fbc77c49699a4f1df',NULL,'ok');
INSERT INTO "sources" VALUES(5,4,'recorded','','2026-03-02T12:00:00+00:00',1,0,'b1fdde3133e0378b50015a8ed6eceb00f88dddb94fd745521947462b01e692b9',NULL,'The canteen is shut.');
CREATE TABLE steps (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, made_at TEXT NOT NULL,
        kind TEXT NOT NULL, label TEXT NOT NULL, details TEXT NOT NULL, text TEXT NOT NULL);
INSERT INTO "steps" VALUES(1,1,'2026-03-02T12:00:00+00:00','agent_run','Why is mail late?','{"agent": "Why is mail late?"}','');
INSERT INTO "steps" VALUES(2,1,'2026-03-02T12:00:00+00:00','user_input','Why is mail late?','{"agent": "Why is mail late?", "run": "s_1"}','Why is mail late?');
INSERT INTO "steps" VALUES(3,1,'2026-03-02T12:00:00+00:00','model_request','Request 1','{"agent": "Why is mail late?", "run": "s_1"}','');
INSERT INTO "steps" VALUES(4,1,'2026-03-02T12:00:00+00:00','model_response','Response 1','{"model": "Why is mail late?", "agent": "Why is mail late?", "run": "s_1"}','');
INSERT INTO "steps" VALUES(5,1,'2026-03-02T12:00:00+00:00','tool_call','ask_reader','{"agent": "Why is mail late?", "run": "s_1"}','{"question": "Why is mail late?"}');
INSERT INTO "steps" VALUES(6,2,'2026-03-02T12:00:00+00:00','agent_run','reader','{"agent": "reader"}','');
INSERT INTO "steps" VALUES(7,2,'2026-03-02T12:00:00+00:00','model_request','Request 1','{"agent": "reader", "run": "s_6"}','');
INSERT INTO "steps" VALUES(8,2,'2026-03-02T12:00:00+00:00','model_response','Response 1','{"agent": "reader", "run": "s_6"}','');
INSERT INTO "steps" VALUES(9,2,'2026-03-02T12:00:00+00:00','tool_call','kubectl','{"agent": "reader", "run": "s_6"}','{}');
INSERT INTO "steps" VALUES(10,2,'2026-03-02T12:00:00+00:00','tool_result','kubectl','{"agent": "reader", "run": "s_6"}','');
INSERT INTO "steps" VALUES(11,2,'2026-03-02T12:00:00+00:00','model_request','Request 2','{"agent": "reader", "run": "s_6"}','');
INSERT INTO "steps" VALUES(12,2,'2026-03-02T12:00:00+00:00','model_response','Response 2','{"agent": "reader", "run": "s_6"}','mailer-2 is Pending [REF|d_1].');
INSERT INTO "steps" VALUES(13,2,'2026-03-02T12:00:00+00:00','output','Output of reader','{"agent": "reader", "run": "s_6"}','mailer-2 is Pending [REF|d_1].');
INSERT INTO "steps" VALUES(14,1,'2026-03-02T12:00:00+00:00','tool_result','ask_reader','{"agent": "Why is mail late?", "run": "s_1"}','');
INSERT INTO "steps" VALUES(15,1,'2026-03-02T12:00:00+00:00','model_request','Request 2','{"agent": "Why is mail late?", "run": "s_1"}','');
INSERT INTO "steps" VALUES(16,1,'2026-03-02T12:00:00+00:00','model_response','Response 2','{"agent": "Why is mail late?", "run": "s_1"}','');
INSERT INTO "steps" VALUES(17,1,'2026-03-02T12:00:00+00:00','tool_call','comment','{"agent": "Why is mail late?", "run": "s_1"}','{}');
INSERT INTO "steps" VALUES(18,1,'2026-03-02T12:00:00+00:00','tool_result','Why is mail late?','{"agent": "Why is mail late?", "run": "s_1"}','Why is mail late?');
INSERT INTO "steps" VALUES(19,1,'2026-03-02T12:00:00+00:00','model_request','Request 3','{"agent": "Why is mail late?", "run": "s_1"}','');
INSERT INTO "steps" VALUES(20,1,'2026-03-02T12:00:00+00:00','model_response','Response 3','{"agent": "Why is mail late?", "run": "s_1"}','Done.');
INSERT INTO "steps" VALUES(21,1,'2026-03-02T12:00:00+00:00','output','Output of Why is mail late?','{"agent": "Why is mail late?", "run": "s_1"}','Done.');
CREATE TABLE tasks (
        id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, label TEXT NOT NULL, last_used TEXT NOT NULL,
        guarded INTEGER NOT NULL DEFAULT 0);
INSERT INTO "tasks" VALUES(1,'','parent','2026-03-02T12:00:00+00:00',0);
INSERT INTO "tasks" VALUES(2,'','child','2026-03-02T12:00:00+00:00',0);
INSERT INTO "tasks" VALUES(3,'','guarded','2026-03-02T12:00:00+00:00',1);
INSERT INTO "tasks" VALUES(4,'','other','2026-03-02T12:00:00+00:00',0);
CREATE TABLE tokens (
        id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT NOT NULL UNIQUE, name TEXT NOT NULL, role TEXT NOT NULL,
        team TEXT, issued_at TEXT NOT NULL, expires_at TEXT, revoked_at TEXT);
INSERT INTO "tokens" VALUES(1,'6c9f18999afb698687af7c80d3a022ce867060a0f1658ef6c61dafa3cf751a74','triage-bot','agent','sre','2026-03-02T12:00:00+00:00',NULL,NULL);
CREATE TABLE traces (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER REFERENCES tasks, mask TEXT NOT NULL,
        length INTEGER NOT NULL);
INSERT INTO "traces" VALUES(1,3,'MASKED_RKLSGFJ',12);
CREATE TABLE watches (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks,
        source INTEGER NOT NULL REFERENCES sources, path TEXT NOT NULL, edits_seen INTEGER NOT NULL, edited_at TEXT);
INSERT INTO "watches" VALUES(1,3,3,'app.py',1,NULL);
CREATE TABLE writes (
        id INTEGER PRIMARY KEY AUTOINCREMENT, decision INTEGER NOT NULL REFERENCES decisions, made_at TEXT NOT NULL,
        tool TEXT NOT NULL, passage TEXT NOT NULL, outcome TEXT NOT NULL, result INTEGER REFERENCES sources);
INSERT INTO "writes" VALUES(1,1,'2026-03-02T12:00:00+00:00','comment','allowed','done',NULL);
INSERT INTO "writes" VALUES(2,2,'2026-03-02T12:00:00+00:00','jira__jira_add_comment','refused','held',NULL);
INSERT INTO "writes" VALUES(3,3,'2026-03-02T12:00:00+00:00','jira__jira_add_comment','overridden','done',4);
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX tasks_by_label ON tasks (label, owner);
CREATE INDEX sources_by_age ON sources (observed_at, id) WHERE pruning IS NULL;
CREATE INDEX sources_by_task ON sources (task);
CREATE INDEX proofs_by_task ON proofs (task);
CREATE INDEX decisions_by_task ON decisions (task);
CREATE INDEX reliances_by_source ON reliances (source);
CREATE INDEX reliances_by_decision ON reliances (decision);
CREATE INDEX overrides_by_digest ON overrides (digest);
CREATE INDEX overrides_by_decision ON overrides (decision);
CREATE INDEX writes_by_decision ON writes (decision);
CREATE INDEX traces_by_task ON traces (task);
CREATE INDEX reviews_by_age ON reviews (made_at);
CREATE INDEX watches_by_task ON watches (task);
CREATE INDEX own_words_by_task ON own_words (task);
CREATE INDEX open_calls_by_task ON open_calls (task);
CREATE INDEX steps_by_task ON steps (task);
CREATE INDEX links_by_later ON links (later);
CREATE INDEX footnotes_by_digest ON footnotes (digest);
CREATE INDEX decisions_by_decision ON decisions (decision, id, surface);
CREATE INDEX decisions_by_surface ON decisions (surface, id, decision);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('tasks',4);
INSERT INTO "sqlite_sequence" VALUES('steps',21);
INSERT INTO "sqlite_sequence" VALUES('links',27);
INSERT INTO "sqlite_sequence" VALUES('sources',5);
INSERT INTO "sqlite_sequence" VALUES('proofs',1);
INSERT INTO "sqlite_sequence" VALUES('decisions',3);
INSERT INTO "sqlite_sequence" VALUES('reliances',2);
INSERT INTO "sqlite_sequence" VALUES('writes',3);
INSERT INTO "sqlite_sequence" VALUES('masking_keys',1);
INSERT INTO "sqlite_sequence" VALUES('traces',1);
INSERT INTO "sqlite_sequence" VALUES('watches',1);
INSERT INTO "sqlite_sequence" VALUES('open_calls',2);
INSERT INTO "sqlite_sequence" VALUES('overrides',1);
INSERT INTO "sqlite_sequence" VALUES('own_words',1);
INSERT INTO "sqlite_sequence" VALUES('marks',1);
INSERT INTO "sqlite_sequence" VALUES('retractions',1);
INSERT INTO "sqlite_sequence" VALUES('tokens',1);
COMMIT;
