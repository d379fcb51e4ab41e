# Scrapes every Sprawl pod. Outside Kubernetes, put your hosts' names in place of the Service's.
rule_files: [alerts.yaml]

scrape_configs:
  - job_name: sprawl
    scrape_interval: 15s
    authorization:
      credentials_file: metrics-key
    dns_sd_configs:
      - names: [sprawl-pods.sprawl.svc.cluster.local]
        type: A
        port: 8080
