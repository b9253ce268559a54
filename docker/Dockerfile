# The subdag-neo command. From the project's folder: docker build -f docker/Dockerfile -t subdag-neo .
FROM python:3.13-slim

# Such as "text,plot".
ARG EXTRAS=""

COPY pyproject.toml README.md LICENSE /source/
COPY cypher /source/cypher
COPY loaders /source/loaders
COPY subdag_neo /source/subdag_neo
RUN pip install --no-cache-dir "/source${EXTRAS:+[$EXTRAS]}" \
    && useradd --create-home --uid 1000 subdag

USER subdag
ENV NUMBA_CACHE_DIR=/home/subdag/.cache/numba
WORKDIR /files
ENTRYPOINT ["subdag-neo"]
CMD ["--help"]
