# One image for every Airflow component: the locked stack, and RAF with its DAGs and plugin.
FROM python:3.11-slim-bookworm

COPY requirements.txt /opt/raf/
RUN pip install --no-cache-dir --requirement /opt/raf/requirements.txt

COPY pyproject.toml README.md /opt/raf/
COPY dags /opt/raf/dags
COPY plugins /opt/raf/plugins
COPY raf /opt/raf/raf
RUN pip install --no-cache-dir --no-deps /opt/raf

# Open to any user id, because Compose runs the image as the owner of the mounted home.
RUN mkdir --parents --mode=1777 /airflow /airflow/logs /raf-home

ENV HOME=/airflow \
    USER=raf \
    RAF_HOME=/raf-home \
    AIRFLOW_HOME=/airflow \
    AIRFLOW_CONFIG=/opt/raf/raf/airflow/airflow.cfg \
    AIRFLOW__CORE__DAGS_FOLDER=/opt/raf/dags \
    AIRFLOW__CORE__PLUGINS_FOLDER=/opt/raf/plugins

WORKDIR /airflow
USER 1000
CMD ["airflow", "--help"]
