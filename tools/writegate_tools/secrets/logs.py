"""Logs without secrets. An error may quote the command or the output that caused it."""

import logging
import os
import traceback

from writegate_tools.secrets.masks import Masks

_KEY = os.urandom(32)


def masked_for_a_log(text: str) -> str:
    """With a key of this process's own, since the ledger may be what failed."""
    return Masks(lambda: _KEY, [text])(text)


def masking_logger(name: str) -> logging.Logger:
    logger = logging.getLogger(name)
    logger.addFilter(_mask)
    return logger


def _mask(record: logging.LogRecord) -> bool:
    trace = traceback.format_exception(record.exc_info[1]) if record.exc_info else []
    record.msg = masked_for_a_log("".join([record.getMessage(), "\n", *trace]).rstrip())
    record.args, record.exc_info = (), None
    return True
