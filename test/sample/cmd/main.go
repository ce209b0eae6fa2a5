// The sample operator: two controllers and a REST API in one binary.
package main

import (
	"errors"
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"slipway.test/sample/api/v1alpha1"
	"slipway.test/sample/internal/controller"
	"slipway.test/sample/internal/rest"
)

func main() {
	ctrl.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	if err := run(os.Getenv("NAMESPACE"), os.Getenv("API_TOKEN")); err != nil {
		slog.Error("the operator stopped", "cause", err)
		os.Exit(1)
	}
}

func run(namespace, token string) error {
	if namespace == "" || token == "" {
		return errors.New("NAMESPACE and API_TOKEN must be set")
	}
	scheme := runtime.NewScheme()
	v1alpha1.AddToScheme(scheme)
	if err := appsv1.AddToScheme(scheme); err != nil {
		return err
	}

	config := ctrl.GetConfigOrDie()
	operator, err := ctrl.NewManager(config, ctrl.Options{
		Scheme:  scheme,
		Cache:   cache.Options{DefaultNamespaces: map[string]cache.Config{namespace: {}}},
		Metrics: metrics.Options{BindAddress: "0"},
	})
	if err != nil {
		return err
	}
	// Callers of the API read what they have just written, which the manager's cache may not hold yet.
	uncached, err := client.New(config, client.Options{Scheme: scheme})
	if err != nil {
		return err
	}
	api := &http.Server{Addr: ":8080", Handler: rest.Handler(uncached, namespace, token), ReadHeaderTimeout: 5 * time.Second}

	if err := errors.Join(
		controller.AddFunctions(operator, os.Getenv("FUNCTION_RUNTIME")),
		controller.AddJobs(operator),
		operator.Add(&manager.Server{Name: "rest", Server: api}),
	); err != nil {
		return err
	}
	return operator.Start(ctrl.SetupSignalHandler())
}
