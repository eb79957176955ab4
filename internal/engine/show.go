package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
)

func (t *terraform) PlanJSON(ctx context.Context, sh Shell, file string) (doc json.RawMessage, secrets []string, err error) {
	show := t.command("show", "-no-color", "-json", file)
	show.Read = func(stdout *os.File) (err error) {
		doc, secrets, err = readWholePlan(stdout)
		return err
	}
	_, err = sh.Run(ctx, show)
	return doc, secrets, err
}

func readWholePlan(r io.Reader) (json.RawMessage, []string, error) {
	var doc json.RawMessage
	// Drift alone holds the values that a secret had before the refresh.
	var more struct {
		Drift []resourceChange `json:"resource_drift"`
	}
	if json.NewDecoder(jsonIn(r)).Decode(&doc) != nil || json.Unmarshal(doc, &more) != nil {
		return nil, nil, errors.New("it is not a plan in JSON") // The decoder's error could quote a value.
	}
	var plan Plan
	if _, err := readPlan(bytes.NewReader(doc), PlanRequest{AllSecrets: true}, &plan); err != nil {
		return nil, nil, err
	}
	for _, resource := range more.Drift {
		plan.Secrets = append(plan.Secrets, resource.Change.secrets()...)
	}
	return doc, worthMasking(plan.Secrets), nil
}
