package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

var errNotFound = errors.New("not found")

// client calls the operator's REST API.
type client struct{ endpoint, token string }

// call sends spec, unless it is nil, and decodes the answer into object, unless that is nil.
func (c client) call(ctx context.Context, method, path string, spec, object any) error {
	var body bytes.Buffer
	if spec != nil {
		if err := json.NewEncoder(&body).Encode(spec); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.endpoint+"/v1/"+path, &body)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	switch {
	case response.StatusCode == http.StatusNotFound:
		return errNotFound
	case response.StatusCode != http.StatusOK:
		reason, _ := io.ReadAll(response.Body)
		return fmt.Errorf("%s %s: %s: %s", method, path, response.Status, reason)
	case object == nil:
		return nil
	}
	return json.NewDecoder(response.Body).Decode(object)
}
