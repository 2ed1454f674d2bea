- id: writegate-commit-msg
  name: Check the commit message's claims
  description: Checks the message against the staged diff.
  entry: writegate git-hook commit-msg
  language: python
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"
- id: writegate-documents
  name: Check the claims in changed documents
  description: Checks what is new in staged documents against the code and the policy's references.
  entry: writegate git-hook pre-commit
  language: python
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: "3.2.0"
