FROM python:3.11-slim

# `pull-request` needs git, and most servers behind the gateway are started with npx or uvx.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git npm \
    && rm -r /var/lib/apt/lists/* \
    && pip install --no-cache-dir uv

COPY pyproject.toml constraints.txt README.md /src/
COPY policies /src/policies
COPY tools /src/tools
COPY server /src/server
RUN pip install --no-cache-dir --constraint /src/constraints.txt /src \
    && rm -r /src \
    && useradd --uid 10001 --home-dir /data writegate \
    && install --directory --owner writegate --mode 700 /data

# The ledger, the downloaded model and the prepared model all live on the volume.
ENV WRITEGATE_DB=/data/ledger.db HF_HOME=/data/huggingface XDG_CACHE_HOME=/data/cache
VOLUME /data
USER writegate
WORKDIR /data

ENTRYPOINT ["writegate"]
CMD ["serve"]
