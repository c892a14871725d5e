# From the repository's root: docker build -f deploy/Dockerfile -t hakem .
FROM python:3.14-slim

# torch brings its own CUDA libraries, so this one image serves the CPU and the GPU.
RUN --mount=type=bind,target=/source,rw \
    pip install --no-cache-dir --constraint /source/requirements.txt /source

RUN useradd --uid 10001 --create-home hakem \
    && install --directory --owner hakem --group hakem --mode 700 /data
USER 10001
WORKDIR /home/hakem
ENV HAKEM_DATA_DIR=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000

ENTRYPOINT ["hakem"]
CMD ["up", "--host", "0.0.0.0"]
