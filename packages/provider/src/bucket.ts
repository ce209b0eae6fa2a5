import { Agent } from "node:https";
import type { S3Client } from "@aws-sdk/client-s3";
import { causeOf, type Context, Failure, readText, retry, UsageError } from "@slipway/core";
import type { StoreSettings } from "./s3cfg.ts";
import { chunksOf, type Digested } from "./unzip.ts";

type Sdk = typeof import("./s3.ts");

export interface Stored {
  bytes: Buffer;
  etag: string;
}

export interface Upload {
  key: string;
  body: string | Uint8Array | Digested;
  contentType: string;
  cacheControl: string;
}

export type Condition = { IfNoneMatch: "*" } | { IfMatch: string };

interface SdkError extends Error {
  code?: string;
  $metadata?: { httpStatusCode?: number };
  $response?: { headers?: Record<string, string> };
}

const statusOf = (error: unknown): number | undefined => (error as SdkError).$metadata?.httpStatusCode;

/** 409 is how AWS answers a race, and 429 how R2 answers two writes to a key in a second. */
function isPassing(error: unknown, hasAnswered: boolean): boolean | number {
  const { code = "", name, $response } = error as SdkError;
  const status = statusOf(error);
  if (status === undefined || status < 300)
    return /^(ECONNRESET|EPIPE)$/.test(code) || (hasAnswered && name !== "AbortError");
  const passes = [408, 409, 429].includes(status) || (status >= 500 && status !== 501) || name === "RequestTimeout";
  return passes && (Number($response?.headers?.["retry-after"]) * 1000 || true);
}

/** One bucket of an S3 store, below a key prefix. */
export class Bucket {
  readonly name: string;
  readonly #context: Context;
  readonly #sdk: Sdk;
  readonly #client: S3Client;
  readonly #prefix: string;
  readonly #where: string;
  #hasAnswered = false;

  private constructor(
    context: Context,
    sdk: Sdk,
    client: S3Client,
    place: { name: string; prefix: string; endpoint?: string },
  ) {
    this.name = place.name;
    this.#context = context;
    this.#sdk = sdk;
    this.#client = client;
    this.#prefix = place.prefix;
    this.#where = `bucket ${place.name} at ${place.endpoint ?? "AWS"}`;
  }

  /** Finds the credentials, and makes no request to the store. */
  static async open(context: Context, name: string, prefix: string, settings: StoreSettings): Promise<Bucket> {
    const { env } = context;
    const sdk = await import("./s3.ts");
    const endpoint = settings.endpoint ?? (env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL || undefined);
    const ca = settings.caFile && (await readText(settings.caFile, 4 * 2 ** 20));
    const client = new sdk.S3Client({
      endpoint,
      region: settings.region ?? (await new sdk.S3Client({}).config.region().catch(() => "us-east-1")),
      credentials: settings.credentials,
      forcePathStyle: settings.pathStyle ?? endpoint !== undefined,
      followRegionRedirects: true,
      // The default checksums break Ceph and R2.
      requestChecksumCalculation: "WHEN_REQUIRED",
      responseChecksumValidation: "WHEN_REQUIRED",
      // The SDK cannot send a file a second time, and would hide that a conditional write was repeated.
      maxAttempts: 1,
      expectContinueHeader: false,
      logger: { debug: ignore, info: ignore, warn: ignore, error: ignore },
      requestHandler: {
        connectionTimeout: 8000,
        socketTimeout: 60_000,
        ...(ca && { httpsAgent: new Agent({ ca, keepAlive: true }) }),
      },
    });
    const credentials = await client.config.credentials().catch((error: unknown) => {
      throw new UsageError({
        message: `There are no credentials for the bucket: ${causeOf(error)}.`,
        fix: "Set s3cfg, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or assume a role before this step.",
      });
    });
    context.conceal(credentials.secretAccessKey);
    context.conceal(credentials.sessionToken);
    return new Bucket(context, sdk, client, { name, prefix, endpoint });
  }

  get(key: string): Promise<Stored | undefined> {
    return this.#request(`read ${key}`, async (options) => {
      try {
        const { Body, ETag = "" } = await this.#client.send(new this.#sdk.GetObjectCommand(this.#at(key)), options);
        return { bytes: Buffer.from((await Body?.transformToByteArray()) ?? []), etag: ETag };
      } catch (error) {
        if (statusOf(error) === 404 && (error as Error).name !== "NoSuchBucket") return undefined;
        throw error;
      }
    });
  }

  /** False if the condition did not hold, which a repeated request may have caused itself: read to find out. */
  put({ key, body, contentType, cacheControl }: Upload, condition?: Condition): Promise<boolean> {
    return this.#request(`write ${key}`, async (options) => {
      const isFile = typeof body === "object" && "file" in body;
      const stream = isFile ? chunksOf(body.file) : undefined;
      const content = isFile ? { Body: stream, ContentLength: body.size, ContentMD5: body.md5 } : { Body: body };
      try {
        await this.#client.send(
          new this.#sdk.PutObjectCommand({
            ...this.#at(key),
            ...content,
            ...condition,
            ContentType: contentType,
            CacheControl: cacheControl,
          }),
          options,
        );
        return true;
      } catch (error) {
        if (condition && (statusOf(error) === 412 || (error as Error).name === "NoSuchKey")) return false;
        throw error;
      } finally {
        stream?.destroy();
      }
    });
  }

  /** Proves the right to write without writing: a store checks that before it refuses the wrong checksum. */
  async proveWritable(key: string): Promise<void> {
    const command = new this.#sdk.PutObjectCommand({
      ...this.#at(key),
      Body: "probe",
      ContentMD5: Buffer.alloc(16).toString("base64"),
    });
    const isStored = await this.#request(`write ${key}`, (options) =>
      this.#client.send(command, options).then(Boolean, (error: unknown) => {
        if (/^(Bad|Invalid)Digest$/.test((error as Error).name)) return false;
        throw error;
      }),
    );
    if (isStored) await this.remove(key);
  }

  async copy(from: string, to: string): Promise<void> {
    const CopySource = encodeURI(`${this.name}/${this.#prefix}${from}`);
    await this.#request(`copy to ${to}`, (options) =>
      this.#client.send(new this.#sdk.CopyObjectCommand({ ...this.#at(to), CopySource }), options),
    );
  }

  async remove(key: string): Promise<void> {
    await this.#request(`delete ${key}`, (options) =>
      this.#client.send(new this.#sdk.DeleteObjectCommand(this.#at(key)), options),
    );
  }

  /** The size of each object whose key starts so. With `Delimiter`, each folder counts as one empty object. */
  async list(start: string, Delimiter?: "/"): Promise<Map<string, number>> {
    const sizes = new Map<string, number>();
    let ContinuationToken: string | undefined;
    do {
      const command = new this.#sdk.ListObjectsV2Command({
        Bucket: this.name,
        Prefix: this.#prefix + start,
        Delimiter,
        ContinuationToken,
      });
      const page = await this.#request(`list ${start}`, (options) => this.#client.send(command, options));
      for (const { Key = "", Size = 0 } of page.Contents ?? []) sizes.set(Key.slice(this.#prefix.length), Size);
      for (const { Prefix = "" } of page.CommonPrefixes ?? []) sizes.set(Prefix.slice(this.#prefix.length), 0);
      ContinuationToken = page.IsTruncated ? page.NextContinuationToken : undefined;
    } while (ContinuationToken);
    return sizes;
  }

  #at(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.name, Key: this.#prefix + key };
  }

  async #request<T>(what: string, send: (options: { abortSignal: AbortSignal }) => Promise<T>): Promise<T> {
    try {
      const when = (error: unknown): boolean | number => isPassing(error, this.#hasAnswered);
      const answer = await retry(this.#context, { attempts: 8, firstDelayMs: 100, when }, () =>
        send({ abortSignal: this.#context.signal }),
      );
      this.#hasAnswered = true;
      return answer;
    } catch (error) {
      const status = statusOf(error);
      const cause = status === undefined ? causeOf(error) : `${(error as Error).name} (${status}): ${causeOf(error)}`;
      throw new Failure({
        message: `Could not ${what} in ${this.#where}: ${cause.replace(/\.?$/, ".")}`,
        fix: fixFor(error as Error, status),
      });
    }
  }
}

function ignore(): void {
  // Slipway reports a request's failure itself.
}

function fixFor({ name, message }: Error, status: number | undefined): string | undefined {
  if (/certificate/i.test(message)) return "For a private CA, set NODE_EXTRA_CA_CERTS, or ca_certs_file in the .s3cfg.";
  if (status === undefined) return "Check s3-endpoint, and that this machine has a route to it.";
  if (name === "NoSuchBucket") return "Create the bucket, or correct bucket.";
  if (/InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken/.test(name))
    return "The access key or its secret is wrong, or has expired.";
  if (status === 501) return "Slipway needs a store that accepts conditional writes (If-None-Match and If-Match).";
  return status === 403 ? "The credentials need s3:ListBucket, s3:GetObject and s3:PutObject." : undefined;
}
