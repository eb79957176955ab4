-- +goose Up

-- Each index here holds only what is still to be pruned, so a pass never reads what an earlier one dealt with.

ALTER TABLE runs ADD log_pruned_at timestamptz;
CREATE INDEX runs_with_logs ON runs (ended_at) WHERE log_pruned_at IS NULL AND state IN ('finished', 'aborted') AND reported = state;

-- plan_loss says why a plan that no apply used is gone.
ALTER TABLE tasks ADD created_at timestamptz NOT NULL DEFAULT now(),
    ADD plan_loss text NOT NULL DEFAULT '' CHECK (plan_loss IN ('', 'expired', 'discarded'));
CREATE INDEX tasks_with_plans ON tasks (created_at) WHERE plan IS NOT NULL;

CREATE INDEX deliveries_age ON deliveries (received_at);
CREATE INDEX receipts_age ON receipts (received_at);

-- kept marks an old status that is the latest of its name, and so stays until another replaces it.
ALTER TABLE outbox ADD kept boolean NOT NULL DEFAULT false;
CREATE INDEX outbox_sent ON outbox (done_at) WHERE done_at IS NOT NULL AND lane IN ('status', 'cosmetic') AND NOT kept;
