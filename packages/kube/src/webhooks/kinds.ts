import { groupOf, isKind, type KubeObject } from "../objects.ts";

export const admissionApi = "admissionregistration.k8s.io/v1";

export const webhookPlurals = {
  MutatingWebhookConfiguration: "mutatingwebhookconfigurations",
  ValidatingWebhookConfiguration: "validatingwebhookconfigurations",
};

export function isWebhookConfiguration(object: KubeObject): boolean {
  return isKind(object, groupOf({ apiVersion: admissionApi }), ...Object.keys(webhookPlurals));
}
