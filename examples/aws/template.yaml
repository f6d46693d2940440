# `filtc check` finds six mistakes here.
Transform: AWS::Serverless-2016-10-31
Resources:
  Uploads:
    Type: AWS::S3::Bucket
  Thumbnails:
    Type: AWS::Serverless::Function
    Properties:
      Events:
        NewImage:
          Type: EventBridgeRule
          Properties:
            Pattern:
              source: [aws.s3]
              detailType: [Object Created]
              detail:
                bucket: { name: [!Ref Uploads] }
                object: { key: [{ prefix: 'images/*' }] }
  Archives:
    Type: AWS::Events::Rule
    Properties:
      EventPattern:
        source: [aws.s3]
        detail:
          object: { key: ['{"suffix": ".zip"}'] }
  Stacks:
    Type: AWS::Events::Rule
    Properties:
      EventPattern:
        detail:
          stack-id:
            - wildcard: '*:stack/Web/*'
            - wildcard: '*:stack/Api/*'
            - wildcard: '*:stack/Jobs/*'
            - wildcard: '*:stack/Logs/*'
  Mails:
    Type: AWS::SNS::Subscription
    Properties:
      TopicArn: !Ref Orders
      FilterPolicy:
        customer: { tier: [gold] }
  Restock:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt Stock.StreamArn
      FilterCriteria:
        Filters:
          - Pattern: '{"dynamodb": {"NewImage": {"count": {"N": [{"numeric": ["<", 5]}]}}}}'
  Orders:
    Type: AWS::SNS::Topic
  Stock:
    Type: AWS::DynamoDB::Table
