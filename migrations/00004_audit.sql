-- +goose Up

CREATE TABLE audit_entries (
    id            bigint      GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id     uuid        NOT NULL REFERENCES tenants,
    -- Null for the tenant's administration.
    repository_id uuid        REFERENCES repositories,
    at            timestamptz NOT NULL DEFAULT clock_timestamp(),
    -- Zero for what concerns no pull request.
    pull_number   integer     NOT NULL,
    commit_id     text        NOT NULL,
    actor         text        NOT NULL,
    action        text        NOT NULL,
    outcome       text        NOT NULL,
    details       jsonb       NOT NULL,
    admins_only   boolean     NOT NULL DEFAULT false
);
-- One for each filter, in the listing's order. An actor is filed without the door that a member came by, and cut,
-- since an index refuses a long name.
CREATE INDEX audit_entries_tenant ON audit_entries (tenant_id, at, id);
CREATE INDEX audit_entries_repository ON audit_entries (repository_id, at, id);
CREATE INDEX audit_entries_pull ON audit_entries (tenant_id, pull_number, at, id);
CREATE INDEX audit_entries_actor ON audit_entries (tenant_id, left(regexp_replace(lower(actor), '^(console|api):', ''), 200), at, id);
CREATE INDEX audit_entries_action ON audit_entries (tenant_id, action, at, id);
CREATE INDEX audit_entries_outcome ON audit_entries (tenant_id, outcome, at, id);
-- Many actions never have some outcome, which either index alone would find out only at its end.
CREATE INDEX audit_entries_verdict ON audit_entries (tenant_id, action, outcome, at, id);

-- +goose StatementBegin
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_entries
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
