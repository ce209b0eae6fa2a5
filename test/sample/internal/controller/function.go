// Package controller reconciles Functions and Jobs.
package controller

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.test/sample/api/v1alpha1"
)

type functions struct {
	client.Client
	// runtime is the image that serves a Function's code.
	runtime string
}

// AddFunctions starts the Function controller with the manager.
func AddFunctions(manager ctrl.Manager, runtime string) error {
	cluster := manager.GetClient()
	return ctrl.NewControllerManagedBy(manager).
		For(&v1alpha1.Function{}).
		Owns(&appsv1.Deployment{}).
		Complete(reconcile.AsReconciler(cluster, functions{cluster, runtime}))
}

func (c functions) Reconcile(ctx context.Context, function *v1alpha1.Function) (ctrl.Result, error) {
	if err := c.deploy(ctx, function); err != nil {
		return ctrl.Result{}, err
	}
	ready := v1alpha1.FunctionStatus{Phase: v1alpha1.FunctionReady, DeployedHash: function.Spec.CodeHash}
	if function.Status == ready {
		return ctrl.Result{}, nil
	}
	function.Status = ready
	return ctrl.Result{}, c.Status().Update(ctx, function)
}

// deploy sets only the fields that it owns, so that the server's defaults cause no update.
func (c functions) deploy(ctx context.Context, function *v1alpha1.Function) error {
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: function.Namespace, Name: "function-" + function.Name}}
	_, err := ctrl.CreateOrUpdate(ctx, c.Client, deployment, func() error {
		pod := &deployment.Spec.Template
		deployment.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"function": function.Name}}
		pod.Labels = map[string]string{"function": function.Name}
		if len(pod.Spec.Containers) == 0 {
			pod.Spec.Containers = []corev1.Container{{Name: "function"}}
		}
		pod.Spec.Containers[0].Image = c.runtime
		pod.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "CODE_HASH", Value: function.Spec.CodeHash}}
		return ctrl.SetControllerReference(function, deployment, c.Scheme())
	})
	return err
}
