// Package controller reconciles Functions and Jobs.
package controller

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.test/sample/api/v1alpha1"
)

type functions struct{ client.Client }

// AddFunctions starts the Function controller with the manager.
func AddFunctions(manager ctrl.Manager) error {
	cluster := manager.GetClient()
	return ctrl.NewControllerManagedBy(manager).
		For(&v1alpha1.Function{}).
		Complete(reconcile.AsReconciler(cluster, functions{cluster}))
}

func (c functions) Reconcile(ctx context.Context, function *v1alpha1.Function) (ctrl.Result, error) {
	ready := v1alpha1.FunctionStatus{Phase: v1alpha1.FunctionReady, DeployedHash: function.Spec.CodeHash}
	if function.Status == ready {
		return ctrl.Result{}, nil
	}
	function.Status = ready
	return ctrl.Result{}, c.Status().Update(ctx, function)
}
