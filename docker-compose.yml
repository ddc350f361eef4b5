# The stack of `raf up`, with Celery workers that scale. It holds no secret: `make .env` generates them.
#
#   make .env
#   RAF_WORKERS=4 docker compose up --build

x-airflow: &airflow
  build: .
  user: "${RAF_USER:?run make .env}"
  init: true
  restart: unless-stopped
  environment: &environment
    AIRFLOW_CONN_RAF: postgres://raf@postgres/raf
    # Apart from the URL, so that the `raf` command finds it too.
    PGPASSWORD: "${RAF_POSTGRES_PASSWORD:?run make .env}"
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: "postgresql+psycopg2://raf:${RAF_POSTGRES_PASSWORD}@postgres/airflow"
    AIRFLOW__CORE__EXECUTOR: CeleryExecutor
    AIRFLOW__CELERY__BROKER_URL: "redis://:${RAF_REDIS_PASSWORD:?run make .env}@redis/0"
    AIRFLOW__CELERY__WORKER_CONCURRENCY: "${RAF_WORKER_SLOTS:-4}"
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
    AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: /airflow/passwords.json
    AIRFLOW__CORE__FERNET_KEY: "${RAF_FERNET_KEY:?run make .env}"
    AIRFLOW__API__BASE_URL: "http://127.0.0.1:${RAF_PORT:-8080}"
    AIRFLOW__API__SECRET_KEY: "${RAF_SECRET_KEY:?run make .env}"
    AIRFLOW__API_AUTH__JWT_SECRET: "${RAF_JWT_SECRET:?run make .env}"
  volumes:
    - "${RAF_HOME:?run make .env}:/raf-home"
    - logs:/airflow/logs
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    command: ["postgres", "--max_connections=500"]
    environment:
      POSTGRES_USER: raf
      POSTGRES_PASSWORD: "${RAF_POSTGRES_PASSWORD}"
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the image's first-start server does not offer.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=raf"]
      interval: 3s
      retries: 40

  # Airflow's tables get a database of their own, beside the store.
  create-airflow-database:
    image: postgres:15
    environment:
      PGHOST: postgres
      PGUSER: raf
      PGPASSWORD: "${RAF_POSTGRES_PASSWORD}"
    command: ["sh", "-c", "psql --dbname=airflow --command='' 2>/dev/null || createdb airflow"]
    depends_on:
      postgres:
        condition: service_healthy

  redis:
    image: redis:7
    restart: unless-stopped
    command: ["redis-server", "--requirepass", "${RAF_REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: "${RAF_REDIS_PASSWORD}"
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep PONG"]
      interval: 3s
      retries: 40

  migrate:
    <<: *airflow
    restart: "no"
    command: ["airflow", "db", "migrate"]
    depends_on:
      create-airflow-database:
        condition: service_completed_successfully

  api-server:
    <<: *airflow
    environment:
      <<: *environment
      RAF_ADMIN_PASSWORD: "${RAF_ADMIN_PASSWORD:?run make .env}"
    command:
      - sh
      - -c
      - |
        python -c 'import json, os; print(json.dumps({"admin": os.environ["RAF_ADMIN_PASSWORD"]}))' >passwords.json
        chmod 600 passwords.json
        exec airflow api-server
    ports:
      - "127.0.0.1:${RAF_PORT:-8080}:8080"

  dag-processor:
    <<: *airflow
    command: ["airflow", "dag-processor"]

  scheduler:
    <<: *airflow
    environment:
      <<: *environment
      RAF_WORKERS: "${RAF_WORKERS:-4}"
    # It hands out as many tasks as there are slots. Airflow fails one that waits too long in Celery's queue.
    command:
      - sh
      - -c
      - |
        export AIRFLOW__CORE__PARALLELISM=$$((RAF_WORKERS * AIRFLOW__CELERY__WORKER_CONCURRENCY))
        exec airflow scheduler --skip-serve-logs

  worker:
    <<: *airflow
    command: ["airflow", "celery", "worker", "--skip-serve-logs", "--pid", "/dev/shm/worker.pid"]
    deploy:
      replicas: ${RAF_WORKERS:-4}

volumes:
  logs:
  postgres:
