// Package rest serves the API that the Terraform provider calls:
// GET, PUT (with a spec as the body) and DELETE on /v1/functions/NAME and /v1/jobs/NAME.
package rest

import (
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"slipway.test/sample/api/v1alpha1"
)

type api struct {
	*http.ServeMux
	cluster   client.Client
	namespace string
}

// Handler serves the objects of one namespace to callers that present the token.
func Handler(cluster client.Client, namespace, token string) http.Handler {
	routes := api{http.NewServeMux(), cluster, namespace}
	serve(routes, "functions", func() (client.Object, *v1alpha1.FunctionSpec) {
		function := &v1alpha1.Function{}
		return function, &function.Spec
	})
	serve(routes, "jobs", func() (client.Object, *v1alpha1.JobSpec) {
		job := &v1alpha1.Job{}
		return job, &job.Spec
	})

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/healthz":
			w.WriteHeader(http.StatusOK)
		case subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1:
			http.Error(w, "a valid bearer token is required", http.StatusUnauthorized)
		default:
			routes.ServeHTTP(w, r)
		}
	})
}

// serve adds the routes of one kind. blank returns an empty object and the address of its spec.
func serve[Spec any](routes api, plural string, blank func() (client.Object, *Spec)) {
	route := func(method string, act func(*http.Request, client.Object, *Spec) error) {
		routes.HandleFunc(method+" /v1/"+plural+"/{name}", func(w http.ResponseWriter, r *http.Request) {
			object, spec := blank()
			object.SetNamespace(routes.namespace)
			object.SetName(r.PathValue("name"))
			if err := act(r, object, spec); err != nil {
				http.Error(w, err.Error(), statusOf(err))
				return
			}
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(object)
		})
	}

	route(http.MethodGet, func(r *http.Request, object client.Object, _ *Spec) error {
		return routes.cluster.Get(r.Context(), client.ObjectKeyFromObject(object), object)
	})
	route(http.MethodDelete, func(r *http.Request, object client.Object, _ *Spec) error {
		return routes.cluster.Delete(r.Context(), object)
	})
	route(http.MethodPut, func(r *http.Request, object client.Object, spec *Spec) error {
		var wanted Spec
		body := json.NewDecoder(r.Body)
		// A provider that is ahead of the operator must fail, not lose a field.
		body.DisallowUnknownFields()
		if err := body.Decode(&wanted); err != nil {
			return apierrors.NewBadRequest(err.Error())
		}
		return retry.RetryOnConflict(retry.DefaultRetry, func() error {
			_, err := controllerutil.CreateOrUpdate(r.Context(), routes.cluster, object, func() error {
				*spec = wanted
				return nil
			})
			return err
		})
	})
}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return int(refusal.Status().Code)
	}
	return http.StatusInternalServerError
}
