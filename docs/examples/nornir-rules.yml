# Prometheus alert rules for an engine that is scraped as job "nornir".
groups:
  - name: nornir-console
    rules:
      - alert: NornirEngineDown
        expr: up{job="nornir"} == 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: 'The engine on {{ $labels.instance }} does not answer, so it sends no alerts of its own.'
      - alert: NornirMemberStale
        expr: nornir_member_stale_seconds > on (instance) group_left nornir_target_lag_seconds
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.member }} has been stale for {{ $value | humanizeDuration }}.'
      - alert: NornirMemberFailing
        expr: nornir_member_failing == 1
        for: 5m
        labels: { severity: page }
        annotations:
          summary: '{{ $labels.member }} cannot be fetched or republished. The Status pane has the cause.'
      - alert: NornirFoldFailing
        expr: nornir_cells{state="failed"} > 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: '{{ $value }} cells keep failing. The Ledger has their errors.'
      - alert: NornirChainHeld
        expr: nornir_chain_state{state=~"paused|exclusive"} == 1 and on (instance) nornir_queue_depth > 0
        for: 30m
        labels: { severity: ticket }
        annotations:
          summary: 'The chain has been {{ $labels.state }} for 30 minutes with work waiting.'
