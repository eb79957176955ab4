-- +goose Up

-- The loops that run every second read only what has something to do, however many repositories there are.

CREATE INDEX repositories_adopted ON repositories (adopted_at);

-- A sync is due at infinity until a push or a sweep asks for one.
ALTER TABLE drift_syncs ADD read_at timestamptz NOT NULL DEFAULT '-infinity';
CREATE INDEX drift_syncs_due ON drift_syncs (due_at);

CREATE INDEX drift_schedules_woken ON drift_schedules (id) WHERE changed OR requested_by <> '';
CREATE INDEX drift_schedules_next ON drift_schedules (next_at) WHERE NOT running;

-- A look at a schedule reads its latest cycle and its unsettled runs, however many it has had.
CREATE INDEX runs_drift_cycle ON runs (drift_id, revision) WHERE drift_id IS NOT NULL;
CREATE INDEX runs_drift_unsettled ON runs (drift_id) WHERE drift_id IS NOT NULL AND (reported <> state OR state = 'finished' AND NOT outdated);
