import { defineStep, output } from "@slipway/core";
import { chooseKeyFiles, generateKey } from "@slipway/provider";
import { gpgPassphrase, keyDirectory, keyEmail, keyName } from "@slipway/steps/inputs";

export default defineStep({
  description: "Create a signing key that every version of Terraform and OpenTofu accepts.",
  terminalOnly: true,
  inputs: { keyName, keyEmail, keyDirectory, gpgPassphrase },
  outputs: {
    keyId: output.string("The new key's id."),
    privateKeyFile: output.string("The file to give as `gpg-private-key`."),
    publicKeyFile: output.string("The public key, which a `listing` server must advertise."),
  },
  needs: { files: (inputs) => chooseKeyFiles(inputs.keyDirectory) },
  async run(inputs, _, { files }) {
    const keyId = await generateKey(files, { name: inputs.keyName, email: inputs.keyEmail }, inputs.gpgPassphrase);
    return {
      summary: `Made key ${keyId}${inputs.gpgPassphrase ? "" : ", with no passphrase"}`,
      outputs: { keyId, ...files },
      table: [
        ["File", "Use"],
        [files.privateKeyFile, "The private key. Store it as the secret for `gpg-private-key`, and back it up"],
        [files.publicKeyFile, "The public key"],
      ],
    };
  },
});
