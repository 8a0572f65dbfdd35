# Any Debian image will do as the base, with or without Python.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS python
# git, rsync and ssh are there for `site.upload`.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git openssh-client python3 rsync tini \
    && rm -rf /var/lib/apt/lists/*
# The compiled models find their libraries by absolute path, so both stages use the same cache folder.
ENV PATH=/opt/pitchcast/venv/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    PITCHCAST_CACHE_DIR=/opt/pitchcast/cache

FROM python AS build
RUN apt-get update && apt-get install --yes --no-install-recommends python3-venv
COPY pyproject.toml README.md LICENSE /source/
COPY bot /source/bot
COPY stan /source/stan
COPY templates /source/templates
RUN python3 -m venv /opt/pitchcast/venv && pip install --no-cache-dir /source
RUN python -c "from pitchcast.models.programs import compile_all; compile_all()" \
    && pip uninstall --yes py-rattler pip \
    && cd /opt/pitchcast \
    && mkdir /runtime \
    && cp --archive --parents venv cache/models cache/cmdstan-*/lib/libtbb*.so* \
        cache/cmdstan-*/lib/libstdc++.so* cache/cmdstan-*/lib/libgcc_s.so* /runtime

FROM python AS runtime
RUN useradd --uid 10001 --create-home pitchcast \
    && install --directory --owner pitchcast --group pitchcast /pitchcast
COPY --from=build /runtime /opt/pitchcast
RUN chown pitchcast /opt/pitchcast/cache
USER 10001
WORKDIR /pitchcast
# The default data_dir and site.dir lie beside the config, so this one volume holds the store and the site.
VOLUME /pitchcast
ENV PITCHCAST_HOST=0.0.0.0 PITCHCAST_PORT=8080
EXPOSE 8080
HEALTHCHECK --interval=1m --timeout=10s --start-period=1m CMD ["python", "-c", \
    "import os, urllib.request as web; web.urlopen(f'http://127.0.0.1:{os.environ[\"PITCHCAST_PORT\"]}/healthz')"]
ENTRYPOINT ["tini", "--", "pitchcast"]
CMD ["serve"]

# For a Stan model of your own: docker build --target compiler
FROM runtime AS compiler
COPY --from=build --chown=10001 /opt/pitchcast/cache /opt/pitchcast/cache
USER root
RUN chown pitchcast /opt/pitchcast/cache/*
USER 10001

FROM runtime
