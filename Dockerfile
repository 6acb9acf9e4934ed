# The first stage has the compilers that prebuild the kernels.
FROM python:3.13-bookworm AS build
COPY . /src
RUN python -m venv /opt/genesuite && /opt/genesuite/bin/pip install --no-cache-dir /src

FROM python:3.13-slim-bookworm
COPY --from=build /opt/genesuite /opt/genesuite
# No ENTRYPOINT: Galaxy starts its own script, as its own user.
ENV PATH=/opt/genesuite/bin:$PATH
CMD ["genesuite", "--help"]
