# Run by `promtool test rules`. Each alert is seen quiet on a healthy or briefly troubled service, then firing.
rule_files: [alerts.yaml]

tests:
  - name: one process goes, and then the other
    interval: 1m
    input_series:
      - { series: 'up{job="sprawl", instance="a"}', values: 1x4 0x30 }
      - { series: 'up{job="sprawl", instance="b"}', values: 1x19 0x15 }
    alert_rule_test:
      - { alertname: SprawlProcessDown, eval_time: 8m }
      - alertname: SprawlProcessDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, job: sprawl, instance: a }
            exp_annotations:
              summary: a does not answer. Its log says why it cannot start.
      - { alertname: SprawlDown, eval_time: 15m }
      - alertname: SprawlDown
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No Sprawl process answers, or the key for /metrics is wrong.

  - name: the database restarts, and later stays down
    interval: 1m
    input_series:
      - { series: 'sprawl_store_up{instance="a"}', values: 1 0 0 1x6 0x10 }
    alert_rule_test:
      - { alertname: SprawlStoreDown, eval_time: 2m }
      - alertname: SprawlStoreDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations:
              summary: a cannot reach the database.

  - name: the blob store stumbles, and later stays down
    interval: 1m
    input_series:
      - { series: 'sprawl_blobs_up{instance="a"}', values: 1 0 0 1x6 0x10 }
    alert_rule_test:
      - { alertname: SprawlBlobsDown, eval_time: 2m }
      - alertname: SprawlBlobsDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations:
              summary: a cannot use the blob store. Its log gives the reason.

  - name: damage is found once, and the alert ends an hour later
    interval: 1m
    input_series:
      - { series: 'sprawl_damaged_total{instance="a"}', values: 0x9 1x80 }
      - { series: 'sprawl_damaged_total{instance="b"}', values: _x10 1x80 }
    alert_rule_test:
      - { alertname: SprawlDataDamaged, eval_time: 9m }
      - alertname: SprawlDataDamaged
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: a has found stored data damaged. Check its disk and the blob store.
          - exp_labels: { severity: warning, instance: b }
            exp_annotations:
              summary: b has found stored data damaged. Check its disk and the blob store.
      - { alertname: SprawlDataDamaged, eval_time: 80m }

  - name: no worker starts, and then one is too few
    interval: 1m
    input_series:
      - { series: 'sprawl_queue_depth', values: 3x60 }
      - { series: 'sprawl_queue_oldest_age_seconds', values: 0+60x60 }
      - { series: 'sprawl_jobs_running', values: 0x29 1x30 }
    alert_rule_test:
      - { alertname: SprawlQueueStalled, eval_time: 9m }
      - alertname: SprawlQueueStalled
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Jobs are queued and none is running. Look for workers that are pending or failing.
      - { alertname: SprawlQueueSlow, eval_time: 29m }
      - { alertname: SprawlQueueStalled, eval_time: 45m }
      - alertname: SprawlQueueSlow
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A job has waited over 15 minutes. More workers are needed.

  - name: half of the roads fail, a few of many hulls, and a lone coral
    interval: 1m
    input_series:
      - { series: 'sprawl_jobs_total{type="road", status="failed"}', values: 0+2x30 }
      - { series: 'sprawl_jobs_total{type="road", status="succeeded"}', values: 0+2x30 }
      - { series: 'sprawl_jobs_total{type="hull", status="failed"}', values: 0+2x30 }
      - { series: 'sprawl_jobs_total{type="hull", status="succeeded"}', values: 0+90x30 }
      - { series: 'sprawl_jobs_total{type="coral", status="failed"}', values: 0x17 1x12 }
    alert_rule_test:
      - { alertname: SprawlJobsFailing, eval_time: 3m }
      - alertname: SprawlJobsFailing
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: warning, type: road }
            exp_annotations:
              summary: Over a fifth of road jobs fail. The log gives the cause of each.

  - name: probes and clients' mistakes do not count, and the server's do
    interval: 1m
    input_series:
      - { series: 'sprawl_http_requests_total{route="/readyz", status="503"}', values: 0+50x40 }
      - { series: 'sprawl_http_requests_total{route="/v1/jobs", status="422"}', values: 0+50x40 }
      - { series: 'sprawl_http_requests_total{route="/v1/jobs", status="503"}', values: 0x19 0+10x20 }
    alert_rule_test:
      - { alertname: SprawlServerErrors, eval_time: 19m }
      - alertname: SprawlServerErrors
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Over 5% of API requests get a status of 500 or more.

  - name: one process comes back without its GPU, and another never had one
    interval: 1m
    input_series:
      - { series: 'sprawl_build_info{instance="a", device="gpu"}', values: 1x9 stale }
      - { series: 'sprawl_build_info{instance="a", device="cpu"}', values: _x10 1x20 }
      - { series: 'sprawl_build_info{instance="b", device="cpu"}', values: 1x30 }
    alert_rule_test:
      - { alertname: SprawlLostGpu, eval_time: 9m }
      - alertname: SprawlLostGpu
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a, device: cpu }
            exp_annotations:
              summary: a had a GPU and now computes on the CPU.

  - name: storage and the disk fill
    interval: 1m
    input_series:
      - { series: 'sprawl_storage_used_bytes{instance="a"}', values: 80x19 95x20 }
      - { series: 'sprawl_storage_limit_bytes{instance="a"}', values: 100x40 }
      - { series: 'sprawl_disk_free_bytes{instance="a"}', values: 2000000000x19 1000000000x20 }
    alert_rule_test:
      - { alertname: SprawlStorageFilling, eval_time: 19m }
      - alertname: SprawlStorageFilling
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Storage is over 90% full. Raise --max-storage or shorten --retention.
      - { alertname: SprawlDiskLow, eval_time: 19m }
      - alertname: SprawlDiskLow
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: a has under 1 GiB free for its data folder.
