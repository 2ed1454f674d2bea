"""What may be written where. Nothing here reads a clock, a user's file or a model."""

from writegate_policies.ageing import Observation, class_at, fresh_until
from writegate_policies.calls import Files, ToolRule, like
from writegate_policies.judge import Finding, Judgement, Outcome, Ruling, ScoreLine, judge, meets_bar
from writegate_policies.packs import PACKS, PolicyError, load_pack, parse_policy
from writegate_policies.policy import FixedForms, Level, Policy
from writegate_policies.vocabulary import Decision, Kind, Provenance, Stakes, Verdict, weakest

__all__ = [
    "PACKS",
    "Decision",
    "Files",
    "Finding",
    "FixedForms",
    "Judgement",
    "Kind",
    "Level",
    "Observation",
    "Outcome",
    "Policy",
    "PolicyError",
    "Provenance",
    "Ruling",
    "ScoreLine",
    "Stakes",
    "ToolRule",
    "Verdict",
    "class_at",
    "fresh_until",
    "judge",
    "like",
    "load_pack",
    "meets_bar",
    "parse_policy",
    "weakest",
]
