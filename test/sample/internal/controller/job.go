package controller

import (
	"context"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"slipway.test/sample/api/v1alpha1"
)

type jobs struct{ client.Client }

// AddJobs starts the Job controller with the manager.
func AddJobs(manager ctrl.Manager) error {
	cluster := manager.GetClient()
	return ctrl.NewControllerManagedBy(manager).
		For(&v1alpha1.Job{}).
		Complete(reconcile.AsReconciler(cluster, jobs{cluster}))
}

func (c jobs) Reconcile(ctx context.Context, job *v1alpha1.Job) (ctrl.Result, error) {
	var function v1alpha1.Function
	err := c.Get(ctx, client.ObjectKey{Namespace: job.Namespace, Name: job.Spec.Function}, &function)
	if client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}

	phase, result := v1alpha1.JobScheduled, ctrl.Result{}
	if function.Status.Phase != v1alpha1.FunctionReady {
		phase, result = v1alpha1.JobWaiting, ctrl.Result{RequeueAfter: time.Second}
	}
	if job.Status.Phase != phase {
		job.Status.Phase = phase
		if err := c.Status().Update(ctx, job); err != nil {
			return ctrl.Result{}, err
		}
	}
	return result, nil
}
