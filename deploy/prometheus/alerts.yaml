# For processes scraped as the job "sprawl". Each reports the whole queue and store, hence max and not sum.
groups:
  - name: sprawl
    rules:
      - alert: SprawlDown
        expr: absent(up{job="sprawl"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No Sprawl process answers, or the key for /metrics is wrong.

      - alert: SprawlProcessDown
        expr: up{job="sprawl"} == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} does not answer. Its log says why it cannot start.'

      - alert: SprawlStoreDown
        expr: sprawl_store_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot reach the database.'

      - alert: SprawlBlobsDown
        expr: sprawl_blobs_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot use the blob store. Its log gives the reason.'

      # A counter that is first scraped at 1 has not increased, which the second line allows for.
      - alert: SprawlDataDamaged
        expr: |
          sum by (instance) (increase(sprawl_damaged_total[1h]) > 0
            or sprawl_damaged_total > 0 unless sprawl_damaged_total offset 1h)
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} has found stored data damaged. Check its disk and the blob store.'

      # Ten minutes allow for a GPU node to be started from zero.
      - alert: SprawlQueueStalled
        expr: max(sprawl_queue_depth) > 0 and max(sprawl_jobs_running) == 0 and max(sprawl_queue_oldest_age_seconds) > 600
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Jobs are queued and none is running. Look for workers that are pending or failing.

      - alert: SprawlQueueSlow
        expr: max(sprawl_queue_oldest_age_seconds) > 900 and max(sprawl_jobs_running) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A job has waited over 15 minutes. More workers are needed.

      - alert: SprawlJobsFailing
        expr: |
          sum by (type) (increase(sprawl_jobs_total{status="failed"}[15m])) > 5
          and sum by (type) (rate(sprawl_jobs_total{status="failed"}[15m]))
            / sum by (type) (rate(sprawl_jobs_total[15m])) > 0.2
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Over a fifth of {{ $labels.type }} jobs fail. The log gives the cause of each.'

      - alert: SprawlServerErrors
        expr: |
          sum(rate(sprawl_http_requests_total{route=~"/v1/.*", status=~"5.."}[5m]))
            / sum(rate(sprawl_http_requests_total{route=~"/v1/.*"}[5m])) > 0.05
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Over 5% of API requests get a status of 500 or more.

      - alert: SprawlLostGpu
        expr: |
          sprawl_build_info{device="cpu"}
          and on (job, instance) max_over_time(sprawl_build_info{device="gpu"}[1d])
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} had a GPU and now computes on the CPU.'

      - alert: SprawlStorageFilling
        expr: max(sprawl_storage_used_bytes / sprawl_storage_limit_bytes) > 0.9
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Storage is over 90% full. Raise --max-storage or shorten --retention.

      - alert: SprawlDiskLow
        expr: sprawl_disk_free_bytes < 2^30
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} has under 1 GiB free for its data folder.'
