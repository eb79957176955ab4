
drift:
  enabled: true
  schedules:
    everything:
      schedule: daily
      tag_query: ""
